#ifndef TESTS_CORE_SUITES_H
#define TESTS_CORE_SUITES_H

#include "../support/support.h"

Suite *product_suite(void);

#endif
