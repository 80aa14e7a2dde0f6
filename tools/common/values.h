#pragma once

#include "libqm/base/option_values.h"
