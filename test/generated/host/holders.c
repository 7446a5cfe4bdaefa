// The kinds of variable. support/ has the types and functions that their texts name.
#include "program.h"

#define FIELDS(which, last) .last_cell = (last), .family = (which)
#define HIDDEN (IS_GLOBAL | NEEDS_BUFFER)
#define BY_REFERENCE (IS_PARAMETER | IS_INDIRECT)
#define STASHED(slot, how)                                                                         \
  {1, HIDDEN, .read = "fetch_stashed(" #slot ")", .write = (how),                                  \
   .use = "sum_stashed<<<1, 1>>>(" #slot ");"}
#define RECORDED(slot, how) {1, HIDDEN, .write = (how), .use = "replay(" #slot ");"}

const struct holder holders[] = {
    // Plain ones.
    {60, STARTS_NULL, "u32 *@ = nullptr;", .read = "@"},
    {30, 0, "u32 *@;", .read = "@"},
    {1, STARTS_NULL, "u32 *volatile @ = nullptr;", .read = "(u32 *)@", .write = "@ = $;"},
    {2, STARTS_NULL, "void *@ = nullptr;", .read = "(u32 *)@", .write = "@ = $;"},
    {2, NEEDS_BUFFER, "u32 *@;", .read = "(@ - WORDS)", .write = "@ = $ + WORDS;"},

    // Aggregates.
    {8, STARTS_NULL, "u32 *@[3] = {};", .read = "@[#]", .last_cell = 2},
    {2, STARTS_NULL, "u32 *@[3][2] = {};", .read = "@[#][1]", .last_cell = 2},
    {2, STARTS_NULL, "Pair @[3] = {};", .read = "@[#].m1", .last_cell = 2},
    {1, 0, "u32 *@[3 + bit(0)];", .read = "@[#]", .last_cell = 2},
    {8, STARTS_NULL | HAS_FIELDS, "Pair @ = {};", .read = "@.m#", FIELDS(PAIR, 1), .whole = "@"},
    {12, STARTS_NULL | HAS_FIELDS, "Trio @ = {};", .read = "@.m#", .use = "sum_m#<<<1, 1>>>(@);",
     FIELDS(TRIO, 2), .whole = "@"},
    {8, STARTS_NULL, "Row @ = {};", .read = "@.at[#]", .use = "sum_of_row<<<1, 1>>>(@, #);",
     FIELDS(ROW, 2), .whole = "@"},
    {2, STARTS_NULL | HAS_FIELDS, "Nest @ = {};", .read = "@.trio.m#",
     .use = "sum_m#<<<1, 1>>>(@.trio);", FIELDS(TRIO, 2), .whole = "@.trio"},
    {2, STARTS_NULL, "Row @ = {};", .read = "(&@.at[# + bit(31)])[-1]", .write = "@.at[#] = $;",
     .last_cell = 2},

    // On the heap.
    {4, STARTS_NULL | HAS_FIELDS, "Trio *@ = new Trio();", .read = "@->m#",
     .use = "sum_m#<<<1, 1>>>(*@);", .end = "delete @;", FIELDS(TRIO, 2), .whole = "(*@)"},
    {2, STARTS_NULL, "Row *@ = (Row *)calloc(1, sizeof(Row));", .read = "@->at[#]",
     .end = "free(@);", FIELDS(ROW, 2), .whole = "(*@)"},
    {1, STARTS_NULL, "Row *@ = (Row *)calloc(1, sizeof(Row));", .read = "@->at[#]",
     .write = "@ = (Row *)realloc(@, 4096), @->at[#] = $;", .end = "free(@);", .last_cell = 2},
    {1, STARTS_NULL, "Link *@ = new_list(3);", .read = "nth(@, #)->p", .last_cell = 2},
    {2, STARTS_NULL, "std::vector<u32 *> @(3);", .read = "@[#]", .last_cell = 2},
    {2, 0, "std::vector<u32 *> @;", .read = "@.back()", .write = "@.push_back($);"},

    // Owners.
    {6, STARTS_NULL | FREES_AT_END, "Owner @;", .read = "@.p"},
    {6, ALLOCATES_AT_START | FREES_AT_END, "Buffer @;", .read = "@.p"},
    {3, STARTS_NULL | FREES_ON_WRITE | FREES_AT_END, "std::unique_ptr<u32, Deleter> @;",
     .read = "@.get()", .write = "@.reset($);"},
    {2, STARTS_NULL | USES_AT_END, "LastLook @;", .read = "@.p"},

    // Pointers to pointers.
    {5, IS_INDIRECT, "u32 **@ = nullptr;", .read = "(*@)", .aim = "@ = &$;"},
    {2, IS_INDIRECT | HAS_FIELDS, "Trio *@ = nullptr;", .read = "@->m#", .aim = "@ = &$;",
     FIELDS(TRIO, 2), .whole = "(*@)"},
    {1, IS_INDIRECT, "uintptr_t @ = 0;", .read = "(*(u32 **)~@)", .aim = "@ = ~(uintptr_t)&$;"},
    {1, IS_INDIRECT, "Relative @;", .read = "(*@.get())", .aim = "@.set(&$);"},
    {1, IS_INDIRECT, "char @[32];", .read = "(*(u32 **)strtoull(@, nullptr, 16))",
     .aim = "sprintf(@, \"%p\", (void *)&$);"},
    {1, IS_INDIRECT | IS_GLOBAL, "static u32 **@;", .read = "(*@)", .aim = "@ = &$;"},
    {2, IS_INDIRECT | IS_GLOBAL, .read = "(*watched())", .use = "use_watched();",
     .aim = "watch(&$);"},
    {1, IS_INDIRECT, "void *@[1] = {};", .read = "(*(u32 **)@[0])",
     .use = "CHECK(cudaLaunchKernel((void *)sum, 1, 1, @, 0, 0));", .aim = "@[0] = &$;"},

    // Globals.
    {6, STARTS_NULL | IS_GLOBAL, "static u32 *@;", .read = "@"},
    {4, STARTS_NULL | IS_GLOBAL, "u32 *@;", .read = "@"},
    {2, STARTS_NULL | IS_GLOBAL | HAS_FIELDS, "static Trio @;", .read = "@.m#", FIELDS(TRIO, 2),
     .whole = "@"},
    {2, STARTS_NULL | IS_GLOBAL, "static u32 *@; static void use_@() { look(@); }", .read = "@",
     .use = "call_elsewhere([](void *) { use_@(); }, nullptr);"},
    {1, IS_GLOBAL, .read = "cached()"},
    {2, IS_GLOBAL, .read = "exported", .use = "use_exported();"},
    {2, IS_GLOBAL, .read = "imported", .use = "use_imported();"},
    {1, IS_GLOBAL, .read = "unexported", .use = "call_back();"},
    {1, IS_GLOBAL, .read = "behind_export", .use = "use_behind_export();"},

    // Other files, threads and closures.
    {3, HIDDEN, .read = "kept()", .write = "keep($);", .use = "use_kept();"},
    {1, HIDDEN, .write = "keep_field(Trio{nullptr, 0, nullptr, $});", .use = "use_kept_field();"},
    {1, HIDDEN, .read = "(u32 *)strtoull(digits, nullptr, 16)",
     .write = "snprintf(digits, sizeof digits, \"%p\", (void *)$);"},
    {1, HIDDEN, .read = "announced()", .write = "CHECK(cudaLaunchHostFunc(side, announce, $));"},
    {1, NEEDS_BUFFER, "Reader @;", .write = "@.start($);", .use = "@.ask();"},
    {1, 0, "Watcher @;", .read = "@.p", .use = "@.ask();"},
    {1, 0, "std::function<u32 *()> @;", .read = "@()", .write = "@ = [=] { return $; };"},
    {1, 0, "Base *@ = new_derived();", .read = "@->get()", .write = "@->set($);"},
    {1, STARTS_NULL, "u32 *@ = nullptr;", .read = "__atomic_load_n(&@, __ATOMIC_ACQUIRE)",
     .write = "__atomic_exchange_n(&@, $, __ATOMIC_ACQ_REL);"},

    // Disguises.
    {2, STARTS_NULL, "uintptr_t @ = 0;", .read = "(u32 *)@", .write = "@ = (uintptr_t)$;",
     .use = "sum_integer<<<1, 1>>>(@);"},
    {2, 0, "uintptr_t @;", .read = "(u32 *)(@ ^ inputs)", .write = "@ = (uintptr_t)$ ^ inputs;"},
    {1, NEEDS_BUFFER, "ptrdiff_t @;", .read = "(landing + @)", .write = "@ = $ - landing;"},
    {1, 0, "char @[16];", .read = "from_bytes(@ + 3)", .write = "memcpy(@ + 3, &$, sizeof $);"},
    {1, 0, "char @[8];", .read = "from_bytes(@)", .write = "copy_bytes(@, &$, sizeof $);"},
    {1, 0, "u32 @[2];", .read = "from_halves(@[0], @[1])", .write = "memcpy(@, &$, sizeof $);"},
    {1, 0, "Pun @;", .read = "(u32 *)@.integer", .write = "@.pointer = $;",
     .use = "sum_integer<<<1, 1>>>(@.integer);"},
    {1, 0, "double @;", .read = "__builtin_bit_cast(u32 *, @)",
     .write = "@ = __builtin_bit_cast(double, $);"},
    {1, 0, "u32 *@[2];", .read = "@[1]",
     .write = "CHECK(cudaMemcpy(@ + 1, &$, sizeof $, cudaMemcpyHostToHost));"},

    // On the device.
    STASHED(0, "stash<<<1, 1>>>($, 0);"),
    STASHED(1, "stash_field<<<1, 1>>>(Trio{nullptr, 1, nullptr, $});"),
    STASHED(2, "stash_disguised<<<1, 1>>>($, 2, 0);"),
    STASHED(3, "stash_by_callee<<<1, 1>>>($, 3);"),
    STASHED(4, "stash_atomically<<<1, 1>>>($, 4);"),
    STASHED(5, "stash_from_row<<<1, 1>>>(Row{{nullptr, $}}, 1, 5);"),
    STASHED(6, "CHECK(cudaMemcpyToSymbol(stashed, &$, sizeof $, 6 * sizeof $));"),
    STASHED(7, "stash_elsewhere($, 7);"),
    {1, HIDDEN, .read = "fetch(table)", .write = "store<<<1, 1>>>(table, $);",
     .use = "sum_through<<<1, 1>>>(table);"},
    {2, HIDDEN, .read = "fetch(table + 1)",
     .write = "CHECK(cudaMemcpy(table + 1, &$, sizeof $, cudaMemcpyHostToDevice));",
     .use = "sum_through<<<1, 1>>>(table + 1);"},
    {1, HIDDEN, .read = "fetch(table + 3)", .write = "upload(Pair{nullptr, $}, table + 2);",
     .use = "sum_through<<<1, 1>>>(table + 3);"},
    {1, NEEDS_BUFFER, "Pinned @;", .read = "(*@.cell)", .write = "@.set($);",
     .use = "sum_through<<<1, 1>>>(@.cell);"},
    {1, HIDDEN, .read = "registered[0]", .write = "cudaDeviceSynchronize(), registered[0] = $;",
     .use = "sum_through<<<1, 1>>>(mapped);"},

    // In graphs.
    {1, HIDDEN, .read = "registered[1]", .write = "cudaDeviceSynchronize(), registered[1] = $;",
     .use = "cudaGraphLaunch(sum_registered, 0);"},
    RECORDED(0, "begin_capture(); sum<<<1, 1, 0, recorder>>>($); end_capture(0);"),
    RECORDED(1, "begin_elsewhere(); sum<<<1, 1, 0, recorder>>>($); end_elsewhere(1);"),
    RECORDED(2, "begin_elsewhere(); copy_and_sum($, recorder); end_elsewhere(2);"),
    RECORDED(3, "add_node($, 3);"),
    RECORDED(4, "record_elsewhere($, 4);"),
    RECORDED(5, "begin_capture(); sum_elsewhere($, recorder); end_capture(5);"),

    // Parameters.
    {12, IS_PARAMETER, "u32 *@", .read = "@"},
    {4, BY_REFERENCE, "u32 *&@", .read = "@", .aim = "$"},
    {4, BY_REFERENCE, "u32 **@", .read = "(*@)", .aim = "&$"},
    {3, IS_PARAMETER | HAS_FIELDS, "Pair @", .read = "@.m#", FIELDS(PAIR, 1), .whole = "@"},
    {3, IS_PARAMETER | HAS_FIELDS, "Trio @", .read = "@.m#", .use = "sum_m#<<<1, 1>>>(@);",
     FIELDS(TRIO, 2), .whole = "@"},
    {4, BY_REFERENCE | HAS_FIELDS, "Trio &@", .read = "@.m#", .use = "sum_m#<<<1, 1>>>(@);",
     .aim = "$", FIELDS(TRIO, 2), .whole = "@"},
    {3, BY_REFERENCE, "Row *@", .read = "@->at[#]", .aim = "&$", FIELDS(ROW, 2), .whole = "(*@)"},
};

const size_t holder_count = LENGTH(holders);
