// What `native.rs` needs of Luau's code generator, which has no C interface for it.
#pragma once

#include <string.h>

#include "Luau/CodeGen.h"
#include "Luau/NativeProtoExecData.h"
#include "Luau/SharedCodeAllocator.h"
#include "lmem.h"
#include "lstate.h"

// Each source file of the code generator has these, and the linker keeps one of each.
#ifdef _MSC_VER
#define PLAYTEST_FUNCTION extern "C" __declspec(dllexport) inline
#else
#define PLAYTEST_FUNCTION extern "C" __attribute__((used)) inline
#endif

// `mlua` makes native code for a few functions of its own as it opens a machine.
inline bool playtest_drop_native_code(void* machine, lua_Page*, GCObject* object)
{
    lua_State* L = static_cast<lua_State*>(machine);
    if (object->gch.tt == LUA_TPROTO && gco2p(object)->execdata)
        L->global->ecb.destroy(L, gco2p(object));
    return false;
}

// Gives a new machine the code generator of the whole process, in the place of its own.
PLAYTEST_FUNCTION void playtest_share_native_code(lua_State* L)
{
    static Luau::CodeGen::SharedCodeGenContext* shared = Luau::CodeGen::createSharedCodeGenContext().release();
    if (shared && L->global->ecb.close)
    {
        luaM_visitgco(L, L, playtest_drop_native_code);
        L->global->ecb.close(L);
        Luau::CodeGen::create(L, shared);
    }
}

inline Luau::CodeGen::NativeModule* playtest_module_of(Proto* function)
{
    if (function->execdata)
        return Luau::CodeGen::getNativeProtoExecDataHeader(static_cast<uint32_t*>(function->execdata)).nativeModule;
    for (int inner = 0; inner < function->sizep; inner++)
        if (Luau::CodeGen::NativeModule* module = playtest_module_of(function->p[inner]))
            return module;
    return nullptr;
}

// Binds the chunk on the top of the stack to the native code with this id, which is made if there is none.
// Gives a reference to that code, or null.
PLAYTEST_FUNCTION void* playtest_bind_native_code(lua_State* L, const uint8_t* id)
{
    Luau::CodeGen::ModuleId moduleId;
    memcpy(moduleId.data(), id, moduleId.size());
    Luau::CodeGen::compile(moduleId, L, -1, Luau::CodeGen::CompilationOptions{});
    Luau::CodeGen::NativeModule* module = playtest_module_of(clvalue(L->top - 1)->l.p);
    if (module)
        module->addRef();
    return module;
}

PLAYTEST_FUNCTION void playtest_release_native_code(void* module)
{
    static_cast<Luau::CodeGen::NativeModule*>(module)->release();
}
