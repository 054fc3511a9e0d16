#include "cli/game_paths.h"

Test(usage, every_command_has_help)
{
    static const char *const names[] = {"init",   "sample", "all",     "map",    "status",
                                        "watch",  "clean",  "inspect", "diff",   "verify",
                                        "export", "render", "fuzz",    "report", "edit",
                                        "import", "gate",   "migrate", "publish"};
    struct run overview = COOK_OK("--help");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect(strstr(overview.out, test_format("\n  %s ", names[i])), "%s", names[i]);
        cr_expect(run_says(COOK(names[i], "--help"), test_format("usage: cook %s", names[i])));
    }
    cr_expect_str_eq(COOK_OK("--version").out, "cook " COOK_VERSION "\n");
}

Test(usage, mistakes_exit_with_2_and_suggest)
{
    make_game();
    cr_expect(run_says(run_expect(RUN(COOK_PROGRAM), 2), "usage:"));
    cr_expect(run_says(run_expect(COOK("stauts"), 2), "did you mean \"status\""));
    cr_expect(run_says(run_expect(COOK("all", "--no-validat"), 2), "did you mean --no-validate"));
    cr_expect(run_says(run_expect(COOK("all", "-j", "0"), 2), "whole number"));
    cr_expect(run_says(run_expect(COOK("all", "--out"), 2), "needs a value"));
    cr_expect(run_says(run_expect(COOK("map"), 2), "NAME"));
    cr_expect(run_says(run_expect(COOK("all", "-m", "none.json"), 2), "none.json"));
    struct run run = run_expect(COOK("map", "iron_vael", "-m", GAME_MANIFEST, "--json"), 2);
    cr_expect(cJSON_IsFalse(json_at(run.json, "ok")));
    cr_expect(strstr(json_text_at(run.json, "error"), "did you mean \"iron_vale\""));
}

Test(usage, the_manifest_is_found_upward_and_options_go_anywhere)
{
    make_game();
    struct run run = RUN_OK("env", "-C", scratch(VALE), COOK_PROGRAM, "-j1", "--out=../../there",
                            "map", "../Iron_Vale/", "--no-validate");
    cr_expect(strstr(run.out, "1 map: "), "%s", run.out);
    cr_expect(exists("game/there/maps/iron_vale.ashenfallmap"));
}

Test(usage, strict_and_the_manifest_can_make_a_warning_fail)
{
    make_game();
    cr_expect_str_eq(COOK_OK("all", "-m", GAME_MANIFEST, "--no-validate", "-q").err, "");
    run_expect(COOK_GAME("--strict"), 1);
    set_manifest("\"findings\": {\"world-overlap\": \"error\", \"seam-welded\": \"off\"}");
    struct run run = run_expect(cook_game(), 1);
    cr_expect_str_eq(json_text_at(run_finding(run, "world-overlap", NULL), "severity"), "error");
    cr_expect_null(run_finding(run, "seam-welded", NULL));
}

Test(usage, progress_shows_only_on_a_terminal)
{
    make_game();
    write_text("go.sh", "exec \"$COOK\" all -m " GAME_MANIFEST " --no-validate");
    struct run run = RUN_OK("env", test_format("COOK=%s", COOK_PROGRAM), "script", "-qec",
                            "sh go.sh", "/dev/null");
    cr_expect(strstr(run.out, "\r\033[K["), "%s", run.out);
    run = COOK_OK("all", "-m", GAME_MANIFEST, "--no-validate", "--out", "again");
    cr_expect_not(run_says(run, "\r"));
}

Test(usage, the_trace_has_an_event_for_each_step)
{
    make_game();
    run_expect(COOK_GAME("--trace", "trace.json"), 0);
    const cJSON *events = json_at(json_parse_file("trace.json"), "traceEvents");
    cr_assert_eq(cJSON_GetArraySize(events), SAMPLE_MAPS + 2);
    cr_expect_str_eq(json_text_at(events, "0.ph"), "X");
    cr_expect_str_eq(json_text_at(events, "7.name"), "pack");
    cr_expect_geq(json_number_at(events, "7.ts"), json_number_at(events, "0.dur"));
}
