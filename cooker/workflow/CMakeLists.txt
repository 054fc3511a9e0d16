cook_module(workflow cook_rules PkgConfig::nettle)
