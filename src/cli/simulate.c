#include "cli/cli.h"

static Status run(Cli *cli) {
    return usage_error(cli, "this command is not built yet");
}

const Command simulate_command = {.name = "simulate",
                                  .synopsis = "",
                                  .summary = "not built yet",
                                  .most_operands = SIZE_MAX,
                                  .run = run};
