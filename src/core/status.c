#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_CAPACITY = 1024 };

static _Thread_local char last_error[MESSAGE_CAPACITY];

void spfi_set_error(const char *format, ...)
{
    char message[MESSAGE_CAPACITY] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, sizeof message);
}

const char *spf_last_error(void)
{
    return last_error;
}
