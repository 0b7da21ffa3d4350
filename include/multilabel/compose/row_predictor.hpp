#pragma once

// Release 1.0 had this header. It holds nothing of its own.
#include <multilabel/deploy/row_predictor.hpp>
