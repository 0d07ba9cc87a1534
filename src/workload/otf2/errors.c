// SPDX-License-Identifier: BSD-3-Clause
// Turns the OTF2 library's own complaints into text for our messages.
#include "workload/otf2/errors.h"

// A failure is reported again at every level of the library; the first report has the cause.
static _Thread_local OTF2_ErrorCode first_complaint = OTF2_SUCCESS;

static OTF2_ErrorCode remember(void *data, const char *file, uint64_t line, const char *function,
                               OTF2_ErrorCode code, const char *format, va_list args)
{
    (void)data, (void)file, (void)line, (void)function, (void)format, (void)args;
    if (first_complaint == OTF2_SUCCESS && code > OTF2_SUCCESS) {
        first_complaint = code;
    }
    return code;
}

void otf2_capture_errors(void)
{
    first_complaint = OTF2_SUCCESS;
    OTF2_Error_RegisterCallback(remember, NULL);
}

OTF2_ErrorCode otf2_complaint(void)
{
    return first_complaint;
}

const char *otf2_cause(OTF2_ErrorCode code)
{
    OTF2_ErrorCode cause = first_complaint != OTF2_SUCCESS ? first_complaint : code;
    first_complaint = OTF2_SUCCESS;
    return OTF2_Error_GetDescription(cause);
}
