//! The quick ways into Luau give what the plain ones do.

use std::sync::Arc;

use mlua::{Lua, Value};

use super::super::raw::{self, Data, Pinned};
use crate::game::{Event, Game, Observation, Observer, PlayerConfig, Sampler, Seat, Settings};
use crate::players::{Playbook, Seated};
use crate::script::{Script, Scripted};

#[derive(Default, PartialEq, Debug)]
struct Events(Vec<(usize, u32)>);

impl Observer for Events {
    fn count(&mut self, event: Event, times: u32) {
        self.0.push((event.0, times));
    }
}

#[test]
fn native_and_interpreted_code_play_the_same_games() {
    let files = std::fs::read_dir("scenarios/games").unwrap().map(|file| file.unwrap().path());
    let scripts =
        Vec::from_iter(files.filter(|path| path.extension().is_some_and(|end| end == "luau")));
    assert!(scripts.len() >= 15);
    for path in scripts {
        let script = Arc::new(Script::read(path.to_str().unwrap(), &Default::default()).unwrap());
        let (rules, first) = (script.spec.defaults(), &script.strategies.first());
        let seats = script.seats(&rules);
        let [native, interpreted] = [true, false].map(|is_native| {
            let game = Scripted::new(&script, &rules, &vec![PlayerConfig::default(); seats]);
            let sandbox = &game.machine().sandbox;
            if is_native {
                sandbox.compile().unwrap()
            } else {
                sandbox.never_compile()
            }
            let own =
                first.map(|own| game.strategy(&own.name, &Settings::defaults(&own.parameters)));
            let players = Vec::from_iter((0..seats).map(|seat| {
                own.as_ref().filter(|_| seat % 2 == 0).map_or(Seated::Random, Seated::Own)
            }));
            let play = |seed: u64| {
                let (mut luck, mut events) = (vec![Sampler::new(!seed); seats], Events::default());
                let (outcome, turns, last) =
                    game.play_whole(&players, 300, (Sampler::new(seed), &mut luck), &mut events);
                (
                    outcome,
                    turns,
                    events,
                    game.scores(&last),
                    Observation::new(&game, &last, Seat::FIRST).to_json(),
                )
            };
            Vec::from_iter((0..8).map(play))
        });
        assert_eq!(native, interpreted, "{}", path.display());
    }
}

#[test]
fn values_are_read_where_they_lie_as_mlua_reads_them() {
    let lua = Lua::new();
    let source =
        "local t = { 1.5, 'two', false, {}, print, [-3] = true, [true] = '', [{}] = 0, gone = 1 }
        for i = 1, 200 do t['key' .. i] = i end t.gone, t[2] = nil, nil return t";
    let table: mlua::Table = lua.load(source).eval().unwrap();
    let pinned = Pinned::new(Value::Table(table.clone()));
    let read = pinned.data().table().unwrap();
    let plainly = Vec::from_iter(
        table.pairs().map(|pair| <[Value; 2]>::from(pair.unwrap()).map(Pinned::new)),
    );
    assert_eq!((read.entries().count(), plainly.len()), (207, 207));
    for [key, value] in &plainly {
        assert!(read.entries().any(|entry| entry == (key.data(), value.data())));
        if let Some(text) = key.data().text() {
            assert_eq!(text.bytes(), &key.value().as_string().unwrap().as_bytes()[..]);
            assert!(read.field(text) == value.data());
        }
    }
    let gone = Pinned::new(Value::String(lua.create_string("gone").unwrap()));
    assert!(pinned.data().field(gone.data()).is_nil() && read.at(2).is_nil());
    read.set_frozen(true);
    assert!(table.is_readonly() && read.is_frozen());
}

#[test]
fn a_quick_function_takes_gives_and_fails_as_any_other() {
    let lua = Lua::new();
    let reverse = raw::function(&lua, |call| {
        let wanted = call.argument(0).whole("it", 0, 3)? as usize;
        call.give_list(wanted, (1..=wanted).rev().map(|place| call.argument(place)));
        call.give(Data::Number(wanted as f64));
        Ok(())
    });
    let script = "local reverse = ...
        for i = 1, 20000 do
          local list, count = coroutine.wrap(reverse)(3, 'a' .. i, { i })
          assert(list[1] == nil and list[2][1] == i and list[3] == 'a' .. i and count == 3)
        end
        return select(2, pcall(reverse, 0.5))";
    let refusal: String = lua.load(script).call(reverse.unwrap()).unwrap();
    assert_eq!(refusal, "it must be a whole number from 0 to 3, not 0.5");
}

/// The script sorts the keys itself, and compares.
#[test]
fn a_loop_keeps_its_order_however_many_sets_of_keys_it_has_met() {
    let dir = crate::testing::TestDir::new();
    dir.write(
        "g.luau",
        "return { seats = 1, setup = function() return {} end, play = function()
           for round = 1, 300 do
             local set, keys, met, closures = {}, {}, 0, {}
             for _ = 1, roll(12) do
               local key = if round % 2 == 0 then roll(20) - 5 else string.rep('k', roll(20)) .. roll(3)
               if not set[key] then table.insert(keys, key) end
               set[key] = { key }
             end
             table.sort(keys)
             for key: any,
               value: { any }, third in set do
               met += 1
               assert(key == keys[met] and value[1] == key and third == nil)
               closures[met] = function() return key end
               if roll(2) == 1 then continue end
               for _, _ in pairs(set) do break end
             end
             assert(met == #keys and closures[1]() == keys[1])
           end
           local calls = 0
           local function called() calls += 1 end
           tell('%* %*', called(), 1) tell('%*', called())
           assert(calls == 2)
           win(1)
         end }",
    );
    assert_eq!(
        dir.ask("run @g.luau --games 20").unwrap().json()["seats"][0]["share"]["value"],
        1.0
    );
    dir.ask("replay @g.luau").unwrap();
}
