use super::{Instrumented, Linker, Unreadable};
use crate::script::code::compiler;

fn instrument(script: &str) -> Result<Instrumented, Unreadable> {
    let mut linker = Linker::default();
    linker.add(script)?;
    Ok(linker.link(&[script]))
}

fn outer_writes(script: &str) -> Vec<(String, usize)> {
    let writes = instrument(script).unwrap().outer_writes;
    writes.into_iter().map(|write| (write.variable, write.line)).collect()
}

#[test]
fn every_form_of_luau_still_compiles_and_keeps_its_lines() {
    let script = r#"--!strict
        export type Pair<T = number, U... = ...any> = { read first: T, [string]: (U...) -> ...T }
        type function same(kind) for _ = 1, 2 do print(kind) end return kind end
        const LIMIT = 0b11 + 1_000 // 3 -- é
        const function twice<T>(x: T, ...: T): (T, T) return x, x end
        @native local function fast(n) return fast(n) end
        local t = { n = 1; ["é"] = [==[ ]] ]==] };
        (t :: any).n ..= "\u{e9}\z
            "
        @native function t:method() self.n += 1 end
        local shape: typeof(function() t = nil end) = nil
        for _ in(t)do end for _ in{}do continue end while false do end repeat local x until x
        local text = `{(function() for _ in t do t = nil end end)()} \{ {if t then 1 else 2}`
        local continue, type, export = twice<<number>>(1)
        local function nothing() end
        return function() local n = 0; return function() n += 1; (print)(n) end end -- the end"#;
    compiler().compile(script).unwrap();
    let instrumented = instrument(script).unwrap().text;
    compiler().compile(&instrumented).unwrap();
    assert_eq!(instrumented.lines().count(), script.lines().count() + 1);
}

#[test]
fn a_name_means_its_nearest_declaration() {
    let script = "local a, b, c, d, e = 1, {}, 3, 4, 5
        return function(a)
          a = 1
          do local b = {} b.x = 1 end b.x.y = 1
          for c = 1, 2 do c = 1 end c += 1
          local d = function() d = 1 end
          repeat local e until (function() e = 1 end)()
          table.sort(b.list) local table = {} table.sort(b)
        end";
    let found =
        [("b", 4), ("c", 5), ("d", 6), ("b", 8)].map(|(name, line)| (name.to_string(), line));
    assert_eq!(outer_writes(script), found);
}

#[test]
fn a_script_cannot_name_the_hooks() {
    assert!(instrument("local _pt0_keep = 1").unwrap().text.contains("local _pt1_keep"));
}

#[test]
fn the_deepest_nesting_that_luau_takes_is_parsed() {
    let script = format!("return {}1{}", "(".repeat(990), ")".repeat(990));
    compiler().compile(&script).unwrap();
    assert!(instrument(&script).is_ok());
}
