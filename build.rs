//! Builds Luau in the place of `mlua-sys`, which would leave in the checks that Luau makes of
//! itself at every step. A setting in `.cargo/` would not reach `cargo install --git`.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rerun-if-changed=src/script/raw/luau.h");
    println!("cargo:rerun-if-changed=src/script/raw/native.h");
    // `NDEBUG` leaves Luau's assertions out. `-ffp-contract=off` keeps the C++ compiler from fusing a
    // multiplication and an addition, as it does by default on ARM. A fused `a % b` or `math.lerp`
    // is rounded once instead of twice, so a seed would give other games there, and other games in
    // the interpreter than in native code.
    let checks =
        if cfg!(feature = "luau-assertions") { "-DLUAU_ENABLE_ASSERT" } else { "-DNDEBUG" };
    let flags = match std::env::var("CARGO_CFG_TARGET_ENV").as_deref() {
        Ok("msvc") => format!("{checks} -fp:precise -FIluau.h"),
        _ => format!("{checks} -ffp-contract=off -include luau.h"),
    };
    // SAFETY: no other thread is running. The variables are the only way to give Luau a flag.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("LUAU_CXXFLAGS", flags);
        std::env::set_var(
            "LUAU_INCLUDE_DIRS",
            std::path::absolute("src/script/raw").expect("it has a place"),
        );
    }
    // The sizes are those that `mlua-sys` declares.
    let luau = luau0_src::Build::new()
        .enable_codegen(true)
        .set_max_cstack_size(1_000_000)
        .set_vector_size(3)
        .build();
    println!("cargo:rustc-link-search=native={}", luau.lib_dir().display());
    for library in luau.libs() {
        // Whole, as a linker meets them before `mlua`, which needs them.
        println!("cargo:rustc-link-lib=static:+whole-archive={library}");
    }
}
