// SPDX-License-Identifier: BSD-3-Clause
// The settings that bear on a node's energy, and whether this user may change them.
#ifndef WATTIF_SENSE_NODE_CONTROLS_H
#define WATTIF_SENSE_NODE_CONTROLS_H

#include "sense/node/node.h"

enum control_state { CONTROL_ABSENT, CONTROL_CLOSED, CONTROL_WRITABLE };

struct control {
    const char *name;
    enum control_state state;
    struct label detail;
    const char *remedy; // what an administrator could do, if it is closed
};

enum { CONTROLS = 6 };

// It only looks: a write that the permissions allow may still be refused by the firmware.
void controls_inspect(const struct node *node, struct control controls[CONTROLS]);

#endif
