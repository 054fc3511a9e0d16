cook_module(graph cook_base PkgConfig::sqlite)
