cook_module(rules cook_graph cook_manifest cook_legacy_importers ashenfall
    cook_render cook_report)
