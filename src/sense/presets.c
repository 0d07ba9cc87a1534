// SPDX-License-Identifier: BSD-3-Clause
// The names of PAPI's presets, and their equivalents among the kernel's generic events.
#include "sense/presets.h"

#include <string.h>
#include <strings.h>

#include "base/array.h"

const char *const preset_names[] = {
    "PAPI_BRU_IDL", "PAPI_BR_CN",   "PAPI_BR_INS",  "PAPI_BR_MSP",  "PAPI_BR_NTK",  "PAPI_BR_PRC",
    "PAPI_BR_TKN",  "PAPI_BR_UCN",  "PAPI_BTAC_M",  "PAPI_CA_CLN",  "PAPI_CA_INV",  "PAPI_CA_ITV",
    "PAPI_CA_SHR",  "PAPI_CA_SNP",  "PAPI_CSR_FAL", "PAPI_CSR_SUC", "PAPI_CSR_TOT", "PAPI_DP_OPS",
    "PAPI_FAD_INS", "PAPI_FDV_INS", "PAPI_FMA_INS", "PAPI_FML_INS", "PAPI_FNV_INS", "PAPI_FPU_IDL",
    "PAPI_FP_INS",  "PAPI_FP_OPS",  "PAPI_FP_STAL", "PAPI_FSQ_INS", "PAPI_FUL_CCY", "PAPI_FUL_ICY",
    "PAPI_FXU_IDL", "PAPI_HW_INT",  "PAPI_INT_INS", "PAPI_L1_DCA",  "PAPI_L1_DCH",  "PAPI_L1_DCM",
    "PAPI_L1_DCR",  "PAPI_L1_DCW",  "PAPI_L1_ICA",  "PAPI_L1_ICH",  "PAPI_L1_ICM",  "PAPI_L1_ICR",
    "PAPI_L1_ICW",  "PAPI_L1_LDM",  "PAPI_L1_STM",  "PAPI_L1_TCA",  "PAPI_L1_TCH",  "PAPI_L1_TCM",
    "PAPI_L1_TCR",  "PAPI_L1_TCW",  "PAPI_L2_DCA",  "PAPI_L2_DCH",  "PAPI_L2_DCM",  "PAPI_L2_DCR",
    "PAPI_L2_DCW",  "PAPI_L2_ICA",  "PAPI_L2_ICH",  "PAPI_L2_ICM",  "PAPI_L2_ICR",  "PAPI_L2_ICW",
    "PAPI_L2_LDM",  "PAPI_L2_STM",  "PAPI_L2_TCA",  "PAPI_L2_TCH",  "PAPI_L2_TCM",  "PAPI_L2_TCR",
    "PAPI_L2_TCW",  "PAPI_L3_DCA",  "PAPI_L3_DCH",  "PAPI_L3_DCM",  "PAPI_L3_DCR",  "PAPI_L3_DCW",
    "PAPI_L3_ICA",  "PAPI_L3_ICH",  "PAPI_L3_ICM",  "PAPI_L3_ICR",  "PAPI_L3_ICW",  "PAPI_L3_LDM",
    "PAPI_L3_STM",  "PAPI_L3_TCA",  "PAPI_L3_TCH",  "PAPI_L3_TCM",  "PAPI_L3_TCR",  "PAPI_L3_TCW",
    "PAPI_LD_INS",  "PAPI_LST_INS", "PAPI_LSU_IDL", "PAPI_MEM_RCY", "PAPI_MEM_SCY", "PAPI_MEM_WCY",
    "PAPI_PRF_DM",  "PAPI_REF_CYC", "PAPI_RES_STL", "PAPI_SP_OPS",  "PAPI_SR_INS",  "PAPI_STL_CCY",
    "PAPI_STL_ICY", "PAPI_SYC_INS", "PAPI_TLB_DM",  "PAPI_TLB_IM",  "PAPI_TLB_SD",  "PAPI_TLB_TL",
    "PAPI_TOT_CYC", "PAPI_TOT_IIS", "PAPI_TOT_INS", "PAPI_VEC_DP",  "PAPI_VEC_INS", "PAPI_VEC_SP",
    NULL,
};

static const struct {
    const char *preset;
    struct recipe recipe;
} equivalents[] = {
    {"PAPI_TOT_CYC", {1, {"cycles"}, {1}, "Core clock cycles"}},
    {"PAPI_REF_CYC", {1, {"ref-cycles"}, {1}, "Cycles of the reference clock"}},
    {"PAPI_TOT_INS", {1, {"instructions"}, {1}, "Instructions retired"}},
    {"PAPI_BR_INS", {1, {"branches"}, {1}, "Branches retired"}},
    {"PAPI_BR_MSP", {1, {"branch-misses"}, {1}, "Branches mispredicted"}},
    {"PAPI_L1_DCR", {1, {"L1-dcache-loads"}, {1}, "Level 1 data cache reads"}},
    {"PAPI_L1_DCW", {1, {"L1-dcache-stores"}, {1}, "Level 1 data cache writes"}},
    {"PAPI_L1_DCA",
     {2, {"L1-dcache-loads", "L1-dcache-stores"}, {1, 1}, "Level 1 data cache accesses"}},
    {"PAPI_L1_LDM", {1, {"L1-dcache-load-misses"}, {1}, "Level 1 load misses"}},
    {"PAPI_L1_STM", {1, {"L1-dcache-store-misses"}, {1}, "Level 1 store misses"}},
    // On x86 the kernel's "load misses" count all lines that are brought in.
    {"PAPI_L1_DCM", {1, {"L1-dcache-load-misses"}, {1}, "Level 1 data cache misses"}},
    {"PAPI_L1_ICA", {1, {"L1-icache-loads"}, {1}, "Level 1 instruction cache accesses"}},
    {"PAPI_L1_ICM", {1, {"L1-icache-load-misses"}, {1}, "Level 1 instruction cache misses"}},
    {"PAPI_L3_LDM", {1, {"LLC-load-misses"}, {1}, "Last-level cache load misses"}},
    {"PAPI_L3_STM", {1, {"LLC-store-misses"}, {1}, "Last-level cache store misses"}},
    {"PAPI_TLB_DM", {2, {"dTLB-load-misses", "dTLB-store-misses"}, {1, 1}, "Data TLB misses"}},
    {"PAPI_TLB_IM", {1, {"iTLB-load-misses"}, {1}, "Instruction TLB misses"}},
};

const char *preset_find(const char *name)
{
    const char *const *preset = preset_names;
    while (*preset && strcasecmp(*preset, name) != 0) {
        preset++;
    }
    return *preset;
}

struct recipe preset_generic_recipe(const char *preset)
{
    for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
        if (strcmp(equivalents[i].preset, preset) == 0) {
            return equivalents[i].recipe;
        }
    }
    return (struct recipe){0};
}
