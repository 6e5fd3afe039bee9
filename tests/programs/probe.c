// A plugin that uses the calls of version 1 of bake/plugin.h, and on request breaks its rules. It
// is also built against the first release's headers, so it may use nothing newer.
#include <bake/plugin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char types[] =
    "{\"Seen\": {\"fields\": {\"text\": \"string\", \"x\": \"f32\", \"other\": \"entity\"}},"
    " \"Padded\": {\"fields\": {\"big\": \"i64\", \"flag\": \"bool\"}},"
    " \"Count\": {\"usage\": \"None\", \"fields\": {\"value\": {\"type\": \"u32\", \"default\": 7}}},"
    " \"Doomed\": {\"usage\": \"Renderable\"}, \"Odd\": {},"
    " \"Fault\": {\"usage\": \"Renderable\", \"fields\": {\"kind\": \"string\"}},"
    " \"Holder\": {\"usage\": \"None\", \"fields\": {\"held\": \"entity\", \"total\": \"u32\"}},"
    " \"Ticket\": {\"fields\": {\"number\": \"u32\"}}}";

typedef struct Seen {
    bake_string text;
    bake_entity other;
    float x;
} Seen;

typedef struct Padded {
    int64_t big;
    bool flag;
} Padded;

typedef struct Holder {
    bake_entity held;
    uint32_t total;
} Holder;

static const bake_type seen_type = {"Seen", sizeof(Seen), 0};
static const bake_type padded_type = {"Padded", sizeof(Padded), 0};
static const bake_type holder_type = {"Holder", sizeof(Holder), 0};
static const bake_type count_type = {"Count", sizeof(uint32_t), 0};
static const bake_type ticket_type = {"Ticket", sizeof(uint32_t), 0};
static const bake_type fault_type = {"Fault", sizeof(bake_string), 0};
static const bake_type odd_type = {"Odd", 0, 0};

enum { TICKETS = 5000 };

static const bake_value *field(bake_baker *baker, const char *key) {
    return bake_baker_member(baker, bake_baker_data(baker), key);
}

// Look: the name, place and Count of the object "at", or else of the parent.
static void bake_look(bake_baker *baker, void *user) {
    const char *at = bake_baker_text(baker, field(baker, "at"), NULL);
    bake_object other =
        at ? bake_baker_find(baker, at) : bake_baker_parent(baker, bake_baker_object(baker));
    double matrix[16];
    bake_baker_world_matrix(baker, other, matrix);
    const bake_value *count =
        bake_baker_member(baker, bake_baker_component(baker, other, "Count"), "value");
    Seen *seen =
        bake_baker_add(baker, bake_baker_request(baker, BAKE_USAGE_NONE), &seen_type, NULL);
    seen->text = bake_baker_string(baker, bake_baker_name(baker, other));
    seen->x = (float)(matrix[12] + 1000 * bake_baker_number(baker, count, 0));
    seen->other = bake_baker_reference(baker, field(baker, "to"), BAKE_USAGE_DYNAMIC);
    (void)user;
}

// Read: the first line of a file, on an additional entity.
static void bake_read(bake_baker *baker, void *user) {
    const bake_value *name = field(baker, "file");
    FILE *file = fopen(bake_baker_depend(baker, bake_baker_text(baker, name, ""), name), "r");
    char line[64] = "";
    if (!file) {
        bake_baker_report(baker, BAKE_ERROR, name, "cannot open %s",
                          bake_baker_text(baker, name, ""));
        return;
    }
    bool has_line = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    Seen *seen = bake_baker_add(baker, bake_baker_create(baker, "Line", BAKE_USAGE_RENDERABLE),
                                &seen_type, NULL);
    seen->text = bake_baker_string(baker, has_line ? line : NULL);
    (void)user;
}

// Sum: adds up "terms", and leaves rubbish in its struct's padding.
static void bake_sum(bake_baker *baker, void *user) {
    const bake_value *terms = field(baker, "terms");
    Padded *padded = bake_baker_add(baker, bake_baker_request(baker, BAKE_USAGE_NONE), &padded_type,
                                    bake_baker_data(baker));
    memset((char *)padded + sizeof(int64_t) + 1,
           (int)bake_baker_integer(baker, field(baker, "rubbish"), 0), 7);
    for (size_t i = 0; bake_value_item(terms, i); i++) {
        const bake_value *term = bake_value_item(terms, i);
        padded->big += bake_value_kind_of(term) == BAKE_VALUE_BOOL
                           ? bake_baker_bool(baker, term, false)
                           : bake_baker_integer(baker, term, 0);
    }
    (void)user;
}

static void bake_fault(bake_baker *baker, void *user) {
    const char *kind = bake_baker_text(baker, field(baker, "kind"), "");
    bake_entity own = bake_baker_request(baker, strcmp(kind, "flags") == 0 ? 64 : 0);
    if (strcmp(kind, "foreign") == 0) {
        bake_baker_add(baker, bake_baker_entity_of(baker, bake_baker_find(baker, "Other"), 0),
                       &odd_type, NULL);
    } else if (strcmp(kind, "size") == 0) {
        memset(bake_baker_add(baker, own, &(bake_type){"Seen", 64, 0}, NULL), 1, 64);
    } else if (strcmp(kind, "layout") == 0) {
        bake_baker_add(baker, own, &(bake_type){"Seen", sizeof(Seen), 1}, NULL);
    } else if (strcmp(kind, "type") == 0) {
        bake_baker_add(baker, own, &(bake_type){"Sean", 0, 0}, NULL);
    } else if (strcmp(kind, "nan") == 0) {
        ((Seen *)bake_baker_add(baker, own, &seen_type, NULL))->x = NAN;
    }
    (void)user;
}

// Before the scene exists: tickets numbered from 0, in two goes, of which the odd ones are
// destroyed.
static void destroy_odd(bake_system *system, const bake_entity *entities, size_t count,
                        void *user) {
    const uint32_t *numbers = bake_system_column(system, &ticket_type);
    for (size_t i = 0; i < count; i++) {
        bake_system_destroy(system, &entities[i], numbers[i] % 2);
    }
    (void)user;
}

static void issue_tickets(bake_system *system, void *user) {
    for (uint32_t number = 0; number < TICKETS; number++) {
        bake_entity ticket = bake_system_create(system);
        bake_system_set(system, &ticket, 1, &ticket_type, &number);
        if (number == TICKETS / 2 || number == TICKETS - 1) {
            bake_system_each(
                system, &(bake_query){.all = (const char *[]){"Ticket", NULL}, .parallel = true},
                destroy_odd, user);
        }
    }
    bake_system_depend(system, "tickets.txt");
}

static void add_tickets(bake_system *system, const bake_entity *entities, size_t count, void *sum) {
    const uint32_t *numbers = bake_system_column(system, &ticket_type);
    for (size_t i = 0; i < count; i++) {
        ((Holder *)sum)->total += numbers[i];
        ((Holder *)sum)->held = entities[i];
    }
}

static void fill_holders(bake_system *system, const bake_entity *entities, size_t count,
                         void *sum) {
    Holder *holders = bake_system_edit_column(system, &holder_type);
    for (size_t i = 0; i < count; i++) {
        holders[i] = *(Holder *)sum;
    }
    (void)entities;
}

static void total_tickets(bake_system *system, void *user) {
    Holder sum = {BAKE_NONE, 0};
    bake_system_each(system, &(bake_query){.all = (const char *[]){"Ticket", NULL}}, add_tickets,
                     &sum);
    bake_system_each(system, &(bake_query){.all = (const char *[]){"Holder", NULL}}, fill_holders,
                     &sum);
    (void)user;
}

// An odd Count is tagged, 0 is removed, and 100 starts again from the default. Each is copied to a
// parent that has none.
static void sort_counts(bake_system *system, const bake_entity *entities, size_t count,
                        void *user) {
    const uint32_t *values = bake_system_column(system, &count_type);
    for (size_t i = 0; i < count; i++) {
        bake_entity parent = bake_system_parent(system, entities[i]);
        bake_system_set(system, &entities[i], values[i] % 2, &odd_type, NULL);
        bake_system_remove(system, &entities[i], values[i] % 100 == 0, &count_type);
        bake_system_set(system, &entities[i], values[i] == 100, &count_type, NULL);
        bake_system_set(system, &parent, !bake_system_get(system, parent, &count_type), &count_type,
                        &values[i]);
    }
    (void)user;
}

static void destroy_all(bake_system *system, const bake_entity *entities, size_t count,
                        void *user) {
    bake_system_destroy(system, entities, count);
    (void)user;
}

static void commit_faults(bake_system *system, const bake_entity *entities, size_t count,
                          void *user) {
    const char *kind =
        bake_string_text(*(const bake_string *)bake_system_column(system, &fault_type));
    if (strcmp(kind, "create") == 0) {
        bake_system_create(system);
    } else if (strcmp(kind, "nest") == 0) {
        bake_system_each(system, &(bake_query){0}, destroy_all, user);
    } else if (strcmp(kind, "transform") == 0) {
        bake_system_edit_column(system, &(bake_type){"LocalToWorld", sizeof(bake_matrix), 0});
    } else if (strcmp(kind, "warn") == 0) {
        bake_system_report(system, BAKE_WARNING, entities[0], "%zu too many", count);
        bake_string done = bake_system_string(system, "warned");
        bake_system_set(system, entities, 1, &fault_type, &done);
    }
}

typedef struct Sweep {
    const char *all[2];
    bake_visit *visit;
} Sweep;

static void run_sweep(bake_system *system, void *user) {
    const Sweep *sweep = user;
    bake_system_each(system, &(bake_query){.all = sweep->all, .parallel = true}, sweep->visit,
                     NULL);
}

static void set_up(bake_plugin *plugin) {
    static Sweep counts = {{"Count"}, sort_counts};
    static Sweep doomed = {{"Doomed"}, destroy_all};
    static Sweep faults = {{"Fault"}, commit_faults};
    const bake_baker_definition bakers[] = {{"LookBaker", "Look", bake_look, NULL},
                                            {"ReadBaker", "Read", bake_read, NULL},
                                            {"SumBaker", "Sum", bake_sum, NULL},
                                            {"FaultBaker", "Fault", bake_fault, NULL}};
    const bake_system_definition systems[] = {
        {"Total", total_tickets, NULL, BAKE_GROUP_POST, NULL, NULL},
        {"Faults", run_sweep, &faults, BAKE_GROUP_BAKING, (const char *[]){"Counts", NULL}, NULL},
        {"Counts", run_sweep, &counts, BAKE_GROUP_BAKING, NULL, NULL},
        {"Doom", run_sweep, &doomed, BAKE_GROUP_TRANSFORM, NULL,
         (const char *[]){"InheritTags", NULL}},
        {"Tickets", issue_tickets, NULL, BAKE_GROUP_PRE, NULL, NULL}};
    bake_plugin_add_types(plugin, types);
    for (size_t i = 0; i < sizeof bakers / sizeof *bakers; i++) {
        bake_plugin_add_baker(plugin, &bakers[i]);
    }
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        bake_plugin_add_system(plugin, &systems[i]);
    }
}

BAKE_PLUGIN(set_up);
