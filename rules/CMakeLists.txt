cook_module(rules cook_graph cook_manifest cook_legacy_importers ashenfall
    $<TARGET_NAME_IF_EXISTS:cook_render> $<TARGET_NAME_IF_EXISTS:cook_report>)
