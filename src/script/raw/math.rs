//! What Luau calls for `^`, `math.exp` and their kin. These give the same bits on every system.

macro_rules! for_luau {
    ($($name:ident($($argument:ident),*)),* $(,)?) => {$(
        // SAFETY: only `luau.h` uses a name with this start.
        #[unsafe(export_name = concat!("playtest_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),*) -> f64 {
            libm::$name($($argument),*)
        }
    )*};
}

for_luau!(
    acos(x),
    asin(x),
    atan(x),
    cos(x),
    cosh(x),
    exp(x),
    log(x),
    log10(x),
    log2(x),
    sin(x),
    sinh(x),
    tan(x),
    tanh(x),
    atan2(y, x),
    pow(x, y)
);
