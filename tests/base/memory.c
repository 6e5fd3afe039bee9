// Heaps, arenas, maps, interned strings and threads.
#include <stdio.h>

#include "base/map.h"
#include "base/str.h"
#include "support/support.h"
#include "threads/pool.h"

enum { THREADS = 4, WORDS = 5000 };

static char released[8];

static void note_release(void *letter) {
    released[strlen(released)] = *(char *)letter;
}

START_TEST(a_heap_releases_latest_first_and_takes_its_children) {
    Heap *heap = heap_create(NULL);
    heap_defer(heap, note_release, "a");
    heap_defer(heap_create(heap), note_release, "b");
    Heap *early = heap_create(heap);
    heap_defer(early, note_release, "c");
    heap_defer(heap, note_release, "d");
    heap_destroy(early);
    ck_assert_str_eq(released, "c");
    heap_destroy(heap);
    ck_assert_uint_eq(strlen(released), 4);
    assert_contains(released, "b");
    ck_assert(strchr(released, 'd') < strchr(released, 'a'));
}
END_TEST

START_TEST(a_block_keeps_its_content_as_it_grows) {
    char *block = NULL;
    size_t filled = 0;
    for (size_t size = 5; size < (size_t)40 << 20; size *= 3) {
        block = heap_resize(test_heap(), block, size);
        ck_assert_uint_eq((uintptr_t)block % 16, 0);
        ck_assert(!filled || (block[0] == 'x' && block[filled - 1] == 'x'));
        block[0] = block[size - 1] = 'x';
        filled = size;
    }
    heap_free(test_heap(), block);
}
END_TEST

START_TEST(arena_blocks_do_not_overlap) {
    unsigned char *blocks[250];
    size_t sizes[COUNT_OF(blocks)];
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        sizes[i] = 1 + random_below(&random, i % 50 ? 300 : 300000);
        blocks[i] = memset(arena_alloc(test_arena(), sizes[i]), (int)i, sizes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        ck_assert((uintptr_t)blocks[i] % 8 == 0 && blocks[i][0] == i &&
                  blocks[i][sizes[i] - 1] == i);
    }
}
END_TEST

static void ask_too_much(void *context, size_t index, unsigned thread) {
    (void)thread;
    heap_zeroed(context, index == 7 ? SIZE_MAX / 2 : 1, 4);
}

static void run_greedy_tasks(void *pool) {
    pool_run(pool, 20, ask_too_much, test_heap());
}

static void count_visit(void *context, size_t index, unsigned thread) {
    ((char *)context)[index] += thread < THREADS ? 1 : 100;
}

START_TEST(a_pool_runs_each_index_once_even_after_memory_ran_out) {
    Pool *pool = pool_create(test_heap(), THREADS);
    ck_assert(!heap_guard(run_greedy_tasks, pool));
    for (size_t count = 0; count < 3000; count = count * 3 + 1) {
        char *visits = HEAP_NEW(test_heap(), char, count + 1);
        pool_run(pool, count, count_visit, visits);
        ck_assert_uint_eq(strspn(visits, "\1"), count);
    }
}
END_TEST

START_TEST(a_map_holds_any_key) {
    Map map = {.heap = test_heap()};
    uint64_t keys[3000] = {0, UINT64_MAX, UINT64_MAX - 1};
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        keys[i] = i < 3 ? keys[i] : i % 2 ? (uint64_t)i << 40 : random_next(&random);
        bool added = false;
        MapValue *value = map_insert(&map, keys[i], &added);
        ck_assert(added && value->index == 0);
        value->index = i;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool added = true;
        ck_assert(map_index(&map, keys[i]) == i && map_insert(&map, keys[i], &added)->index == i &&
                  !added);
    }
    ck_assert_ptr_null(map_find(&map, 1));
    map_clear(&map);
    ck_assert(!map_find(&map, 0) && !map_find(&map, UINT64_MAX));
}
END_TEST

typedef struct Interning {
    Strings *strings;
    const Str *found[THREADS][WORDS];
} Interning;

static void intern_words(void *context, size_t index, unsigned thread) {
    Interning *interning = context;
    for (int i = 0; i < WORDS; i++) {
        char word[64];
        snprintf(word, sizeof word, "%*d", i % 40, i);
        interning->found[index][i] =
            intern_text(strings_interner(interning->strings, thread), word);
    }
}

START_TEST(threads_intern_one_string_for_one_text) {
    Interning *interning = NEW(test_arena(), Interning);
    interning->strings = strings_create(test_heap(), THREADS);
    pool_run(pool_create(test_heap(), THREADS), THREADS, intern_words, interning);
    bool *taken = NEW_ARRAY(test_arena(), bool, strings_id_limit(interning->strings));
    for (int i = 0; i < WORDS; i++) {
        const Str *word = interning->found[0][i];
        bool sound = str_is(word, format("%*d", i % 40, i)) && !taken[word->id];
        for (size_t other = 1; other < THREADS; other++) {
            sound &= interning->found[other][i] == word;
        }
        ck_assert_msg(sound, "word %d", i);
        taken[word->id] = true;
    }
}
END_TEST

SUITE(base_memory) {
    tcase_add_test(tests, a_heap_releases_latest_first_and_takes_its_children);
    tcase_add_test(tests, a_block_keeps_its_content_as_it_grows);
    tcase_add_test(tests, arena_blocks_do_not_overlap);
    tcase_add_test(tests, a_pool_runs_each_index_once_even_after_memory_ran_out);
    tcase_add_test(tests, a_map_holds_any_key);
    tcase_add_test(tests, threads_intern_one_string_for_one_text);
}
