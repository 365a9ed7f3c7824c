/* What the test programs share. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "arrays.h"
#include "data.h"
#include "grid.h"
#include "matrices.h"
#include "reference.h"
#include "runner.h"
#include "shapes.h"
#include "streams.h"

#endif
