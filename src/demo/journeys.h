#pragma once

#include "demo/random.h"
#include "demo/step.h"

namespace spanfold::demo {

// The plan of one trace, each as often as shoppers ask for it.
const Step& pick_journey(Random& random);

}  // namespace spanfold::demo
