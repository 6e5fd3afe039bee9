// Loading DLLs, and giving them the functions of the program that loads them.
//
// A DLL's imports name the file that has them, but a plugin must work in bake.exe under any name,
// in libbake.dll and in a program with libbake.a. So it links install/windows_plugin.S, whose
// functions jump through a table, and the table is filled here.
#include <stdio.h>

#include "os/windows/win32.h"

#define IMPORTS_NAME "bake_plugin_imports"

typedef struct Import {
    const char *name; // null after the last
    FARPROC address;
} Import;

// Returns the name of a function that this program lacks, or null.
static const char *bind_imports(HMODULE library) {
    static const wchar_t in_this_module = 0;
    HMODULE host = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       &in_this_module, &host);
    const char *missing = NULL;
    for (Import *import = os_library_symbol(library, IMPORTS_NAME); import && import->name;
         import++) {
        import->address = GetProcAddress(host, import->name);
        missing = import->address ? missing : import->name;
    }
    return missing;
}

static const char *why_not_loaded(void) {
    switch (GetLastError()) {
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_BAD_FORMAT:
        return "it is not a DLL for 64-bit Windows";
    case ERROR_MOD_NOT_FOUND:
    case ERROR_PROC_NOT_FOUND:
        return "a DLL that it needs is missing or too old";
    case ERROR_DLL_INIT_FAILED:
        return "its start-up code failed";
    default:
        return os_error_text(last_error());
    }
}

void *os_library_open(const char *path, bool lazy, const char **fault) {
    static _Thread_local char message[128];
    WidePath wide;
    int error = wide_path(path, &wide);
    if (error) {
        *fault = os_error_text(error);
        return NULL;
    }
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); // or a bad file opens a dialog box
    // The DLLs that it needs may lie beside it.
    HMODULE library = LoadLibraryExW(wide.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    *fault = library ? NULL : why_not_loaded();
    SetThreadErrorMode(mode, NULL);
    const char *missing = library ? bind_imports(library) : NULL;
    if (missing && !lazy) {
        snprintf(message, sizeof message, "undefined symbol: %s", missing);
        *fault = message;
        FreeLibrary(library);
        return NULL;
    }
    return library;
}

void *os_library_symbol(void *library, const char *name) {
    FARPROC function = GetProcAddress(library, name);
    void *address = NULL;
    memcpy(&address, &function, sizeof address); // ISO C has no cast between the two
    return address;
}

void os_library_close(void *library) {
    FreeLibrary(library);
}
