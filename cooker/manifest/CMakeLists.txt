cook_module(manifest cook_base)
