#include "rules/build.h"

#include "rules/fuzz.h"
#include "rules/lint.h"
#include "rules/map.h"
#include "rules/pack.h"
#include "rules/render.h"
#include "rules/report.h"
#include "rules/verify.h"
#include "rules/world.h"

const struct stage stages[] = {
    {STAGE_MAPS, plan_maps},      {STAGE_WORLD, plan_world},   {STAGE_PACK, plan_pack},
    {STAGE_VERIFY, plan_verify},  {STAGE_LINT, plan_lint},     {STAGE_FUZZ, plan_fuzz},
    {STAGE_RENDER, plan_renders}, {STAGE_REPORT, plan_report}, {0},
};
