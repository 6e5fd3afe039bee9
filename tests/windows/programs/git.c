// A git.exe for Wine, which has none. It has the host's git do the work, so bake gets real answers
// through real Windows pipes.
//
// A Unix program cannot use Wine's pipes, so git's streams go through files. `cat-file --batch`
// answers line by line, and is therefore run once for each line.
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { MOST_WORDS = 256, SHELL_WORDS = 6 };

// Wine's own. The first returns the Unix program's exit status.
typedef LONG WINAPI SpawnUnix(char *const *words, int wait);
typedef char *UnixName(const wchar_t *path);

typedef struct Capture {
    wchar_t path[MAX_PATH];
    char *unix_name;
} Capture;

static void (*find(const char *module, const char *name))(void) {
    return (void (*)(void))GetProcAddress(GetModuleHandleA(module), name);
}

static void capture_start(Capture *capture) {
    wchar_t folder[MAX_PATH];
    GetTempPathW(MAX_PATH, folder);
    GetTempFileNameW(folder, L"git", 0, capture->path);
    capture->unix_name = ((UnixName *)find("kernel32", "wine_get_unix_file_name"))(capture->path);
}

static void capture_finish(const Capture *capture, FILE *to) {
    static char buffer[1 << 16];
    FILE *from = _wfopen(capture->path, L"rb");
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, from)) > 0;) {
        fwrite(buffer, 1, count, to);
    }
    fflush(to);
    fclose(from);
    DeleteFileW(capture->path);
}

// `words` has room for the shell's at its start.
static int run_git(char **words, char *input) {
    Capture out;
    Capture err;
    capture_start(&out);
    capture_start(&err);
    char *shell[SHELL_WORDS] = {
        "/bin/sh",
        "-c",
        "i=$0 o=$1 e=$2; shift 2; printf %s \"$i\" | git \"$@\" >\"$o\" 2>\"$e\"",
        input,
        out.unix_name,
        err.unix_name};
    memcpy(words, shell, sizeof shell);
    int status = ((SpawnUnix *)find("ntdll", "__wine_unix_spawnvp"))(words, TRUE);
    capture_finish(&out, stdout);
    capture_finish(&err, stderr);
    return status;
}

int wmain(int count, wchar_t **arguments) {
    static char *words[SHELL_WORDS + MOST_WORDS];
    bool is_batch = false;
    for (int i = 1; i < count && i < MOST_WORDS; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, NULL, 0, NULL, NULL);
        char *word = words[SHELL_WORDS + i - 1] = malloc((size_t)size);
        WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, word, size, NULL, NULL);
        is_batch |= strcmp(word, "--batch") == 0;
    }
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    int status = is_batch ? 0 : run_git(words, "");
    for (char line[256]; is_batch && status == 0 && fgets(line, sizeof line, stdin);) {
        status = run_git(words, line);
    }
    return status;
}
