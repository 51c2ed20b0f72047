// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "gstspotmotionmeta.h"
#include "gstspotobjectsmeta.h"
#include "gstspotquery.h"
#include "gstspotzonesmeta.h"
