// hold read|map|save FILE: uses a file as another program would, says so, and keeps it that way
// until its standard input ends. `save` empties the file, lets no one else open it, and at the end
// writes what came on its standard input.
#include <stdio.h>
#include <windows.h>

int wmain(int count, wchar_t **arguments) {
    if (count != 3) {
        return 2;
    }
    BOOL saves = wcscmp(arguments[1], L"save") == 0;
    HANDLE file =
        CreateFileW(arguments[2], saves ? GENERIC_WRITE : GENERIC_READ, saves ? 0 : FILE_SHARE_READ,
                    NULL, saves ? TRUNCATE_EXISTING : OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return 1;
    }
    if (wcscmp(arguments[1], L"map") == 0) {
        HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
        if (!MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0)) {
            return 1;
        }
        CloseHandle(mapping);
        CloseHandle(file);
    }
    puts("holding");
    fflush(stdout);
    char text[4096];
    size_t size = fread(text, 1, sizeof text, stdin);
    return saves && !WriteFile(file, text, (DWORD)size, &(DWORD){0}, NULL);
}
