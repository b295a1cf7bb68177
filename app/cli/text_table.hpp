#pragma once

#include "report/text_table.hpp"
