// Times one pass of the transform system over a blob's moving entities, beside a plain cglm loop
// over the same arrays and a copy of as many bytes. Prints the median nanoseconds for each entity.
#include <cglm/cglm.h>
#include <stdio.h>

#include "input/disk.h"
#include "os/os.h"
#include "sim/world/world.h"

enum { ONE_THREAD, TWO_THREADS, CGLM, MEMCPY, WAYS };
enum { ROUNDS = 41 };

typedef struct Bench {
    const char *path;
    Heap *heap;
    SimWorld *world;
    Pool *pool;
    // For cglm, which needs them aligned.
    mat4 *matrices, *posts;
    char *from, *to;
    size_t copied;
    int status;
} Bench;

static void run_cglm(const Bench *bench) {
    const SimWorld *world = bench->world;
    for (size_t i = 0; i < world->order.nodes.count; i++) {
        bake_transform_node node = world->order.nodes.items[i];
        const bake_local_transform *local = &world->locals[node.self];
        versor rotation = {local->rotation[0], local->rotation[1], local->rotation[2],
                           local->rotation[3]};
        mat4 matrix;
        glm_quat_mat4(rotation, matrix);
        glm_scale_uni(matrix, local->scale);
        memcpy(matrix[3], local->position, sizeof local->position);
        if (node.post != NONE) {
            glm_mul(matrix, bench->posts[node.post], matrix);
        }
        if (node.parent == NONE) {
            glm_mat4_copy(matrix, bench->matrices[node.self]);
        } else {
            glm_mul(bench->matrices[node.parent], matrix, bench->matrices[node.self]);
        }
    }
}

static double time_once(const Bench *bench, int way) {
    double start = os_seconds();
    if (way == CGLM) {
        run_cglm(bench);
    } else if (way == MEMCPY) {
        memcpy(bench->to, bench->from, bench->copied);
    } else {
        sim_world_run_transforms(bench->world, way == TWO_THREADS ? bench->pool : NULL);
    }
    return (os_seconds() - start) * 1e9 / (double)bench->world->order.nodes.count;
}

static mat4 *aligned_copy(Heap *heap, const bake_matrix *matrices, size_t count) {
    char *block = heap_alloc(heap, (count + 1) * sizeof(mat4));
    block += (sizeof(mat4) - (uintptr_t)block % sizeof(mat4)) % sizeof(mat4);
    return count ? memcpy(block, matrices, count * sizeof(mat4)) : NULL;
}

static void prepare(Bench *bench) {
    const SimWorld *world = bench->world;
    // A copy reads one byte and writes one, so it moves half of the pass's reads and writes.
    bench->copied =
        (world->order.nodes.count *
             (sizeof(bake_transform_node) + sizeof(bake_local_transform) + sizeof(bake_matrix)) +
         world->posts.count * sizeof(bake_matrix)) /
        2;
    bench->from = memset(heap_alloc(bench->heap, bench->copied), 1, bench->copied);
    bench->to = memset(heap_alloc(bench->heap, bench->copied), 2, bench->copied);
    bench->matrices = aligned_copy(bench->heap, world->matrices, world->count);
    bench->posts = aligned_copy(bench->heap, world->posts.items, world->posts.count);
    bench->pool = pool_create(bench->heap, 2);
}

// Compares the two results, so that neither loop can be fast by being wrong. The tolerance allows
// for floats far from the origin, which differ by half a millimetre.
static bool results_agree(const Bench *bench) {
    bool agree = true;
    for (size_t i = 0; i < bench->world->order.nodes.count; i++) {
        uint32_t entity = bench->world->order.nodes.items[i].self;
        Affine ours = affine_from_floats(bench->world->matrices[entity].value);
        Affine theirs = affine_from_floats((const float *)bench->matrices[entity]);
        agree &= affine_distance(&ours, &theirs) < 0.01;
    }
    return agree;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(void *context) {
    static const char *const names[WAYS] = {"oneThread", "twoThreads", "cglm", "memcpy"};
    Bench *bench = context;
    FileData file;
    bake_blob blob;
    if (disk_read(bench->heap, bench->path, (ReadOptions){0}, &file) ||
        bake_blob_open(&blob, file.data, file.size, NULL) != BAKE_BLOB_OK) {
        fprintf(stderr, "%s is not a blob that can be read\n", bench->path);
        return;
    }
    bench->world = sim_world_load(&blob, bench->heap);
    sim_world_sort(bench->world);
    if (bench->world->order.nodes.count == 0) {
        fprintf(stderr, "nothing in %s moves\n", bench->path);
        return;
    }
    prepare(bench);
    double times[WAYS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int way = 0; way < WAYS; way++) {
            time_once(bench, way); // warms the caches, as a previous tick would
            times[way][round] = time_once(bench, way);
        }
    }
    if (!results_agree(bench)) {
        fprintf(stderr, "the transform system and cglm disagree\n");
        return;
    }
    printf("{\"movers\": %zu", bench->world->order.nodes.count);
    for (int way = 0; way < WAYS; way++) {
        qsort(times[way], ROUNDS, sizeof(double), compare_times);
        printf(", \"%s\": %.2f", names[way], times[way][ROUNDS / 2]);
    }
    printf("}\n");
    bench->status = 0;
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: bench-tick BLOB\n");
        return 2;
    }
    Bench bench = {.path = arguments[1], .heap = heap_create(NULL), .status = 1};
    if (bench.heap) {
        heap_guard(measure, &bench);
    }
    heap_destroy(bench.heap);
    return bench.status;
}
