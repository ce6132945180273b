//! The quick ways into Luau give what the plain ones do.

use std::rc::Rc;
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
    let pinned = Pinned::new(&lua, Value::Table(table.clone())).unwrap();
    let read = pinned.data().table().unwrap();
    let plainly = Vec::from_iter(table.pairs().map(|pair| {
        <[Value; 2]>::from(pair.unwrap()).map(|value| Pinned::new(&lua, value).unwrap())
    }));
    assert_eq!((read.entries().count(), plainly.len()), (207, 207));
    for [key, value] in &plainly {
        assert!(read.entries().any(|entry| entry == (key.data(), value.data())));
        if let Some(text) = key.data().text() {
            assert_eq!(table.raw_get::<f64>(key.data().to_string()).ok(), value.data().number());
            assert!(read.field(text) == value.data());
        }
    }
    let gone = Pinned::new(&lua, Value::String(lua.create_string("gone").unwrap())).unwrap();
    assert!(pinned.data().field(gone.data()).is_nil() && read.at(2).is_nil());
    read.set_frozen(true);
    assert!(table.is_readonly() && read.is_frozen());
}

#[test]
fn a_quick_function_takes_gives_and_fails_as_any_other() {
    let lua = Lua::new();
    let owner = Rc::new(());
    let reverse = raw::function(&lua, &owner, |(), call| {
        let wanted = call.argument(0).whole("it", 0, 3)? as usize;
        call.give_list(0, (1..=wanted).rev().map(|place| call.argument(place)));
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

#[test]
fn a_pinned_value_outlives_its_machine_and_an_iterator_outlasts_a_resize() {
    let lua = Lua::new();
    let table: mlua::Table = lua.load("return { 1, 2, 3, 4, a = 5 }").eval().unwrap();
    let pinned = Pinned::new(&lua, Value::Table(table.clone())).unwrap();
    drop(lua);
    let mut row = pinned.data().table().unwrap().row();
    assert_eq!(row.next().and_then(Data::number), Some(1.0));
    (2..5000).for_each(|key| table.raw_set(key, -key).unwrap());
    assert_eq!(Vec::from_iter(row.filter_map(Data::number)), [-2.0, -3.0, -4.0]);
}

#[test]
fn a_panic_in_a_quick_function_passes_through_luau_as_an_error() {
    let (lua, other) = (Lua::new(), Lua::new());
    let foreign =
        Rc::new(Pinned::new(&other, Value::Table(other.create_table().unwrap())).unwrap());
    let give = raw::function(&lua, &foreign, |foreign, call| {
        call.give(call.own(foreign));
        Ok(())
    });
    assert!(give.unwrap().call::<()>(()).is_err());
    assert!(std::panic::catch_unwind(raw::resume_any_panic).is_err());
    assert_eq!(lua.load("return 1 + 1").eval::<u32>().unwrap(), 2);
}

#[test]
fn a_machine_is_closed_with_its_sandbox() {
    let script = Script::read("scenarios/games/duel.luau", &Default::default()).unwrap();
    let sandbox = super::super::sandbox::Sandbox::new(&script.code, |_, _| Ok(())).unwrap();
    let lua = sandbox.lua.weak();
    drop(sandbox);
    assert!(lua.try_upgrade().is_none());
}

#[test]
fn arithmetic_has_the_same_bits_in_native_code_and_those_of_libm() {
    let source = "return function(a, b, t) return { a ^ t, math.pow(a, b), math.exp(t), math.log(a), math.sin(b),
        math.lerp(a, b, t), a * t + b, a % t, a // t, a ^ 2, a ^ 3, a ^ 0.5, a / 10, a / 8, math.round(b), math.fmod(b, t),
        math.log(a, 2), math.log(a, 10), math.log(a, 3), math.atan2(b, a), math.deg(b), math.rad(b), math.tanh(t), math.ldexp(b, 3) } end";
    let bytecode = raw::Bytecode::new(super::super::code::compiler().compile(source).unwrap());
    // The second machine takes the code that was made for the first.
    let [(_, _), (_vm, native), (_other, interpreted)] = [true, true, false].map(|is_native| {
        let vm = raw::Vm::new(mlua::StdLib::MATH).unwrap();
        vm.lua().globals().set_safeenv(true);
        let chunk = vm.load(&bytecode, "=test").unwrap();
        let function = chunk.function();
        if is_native {
            chunk.make_native().unwrap();
        }
        (vm, function.call::<mlua::Function>(()).unwrap())
    });
    for step in 1..2000 {
        let (a, b, t) = (
            f64::from(step) / 7.0,
            f64::from(step % 41 - 20) / 2.0,
            f64::from(step % 9 + 1) / 10.0,
        );
        let [native, interpreted] =
            [&native, &interpreted].map(|code| code.call::<Vec<f64>>((a, b, t)).unwrap());
        assert_eq!(native, interpreted);
        assert_eq!(
            native[..5],
            [libm::pow(a, t), libm::pow(a, b), libm::exp(t), libm::log(a), libm::sin(b)]
        );
    }
    for power in 0..16 {
        let whole = 10u64.pow(power) as f64;
        assert_eq!((libm::pow(10.0, power.into()), libm::log10(whole)), (whole, power.into()));
    }
}
