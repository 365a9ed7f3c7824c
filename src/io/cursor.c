/* Going through text a line at a time. */
#include "io/reader.h"

spf_status spfi_peek_line(spfi_reader *reader, const char **word)
{
    *word = NULL;
    if (reader->unread.begin == reader->unread.end)
        SPFI_TRY(spfi_source_next(&reader->source, &reader->unread));
    if (reader->unread.begin == reader->unread.end)
        return SPF_OK;
    if (spfi_line_end(reader->unread.begin) - reader->unread.begin > SPFI_MAX_LINE)
        return spfi_refuse_long_line();
    *word = spfi_skip_blanks(reader->unread.begin);
    return SPF_OK;
}

void spfi_pass_line(spfi_reader *reader)
{
    reader->unread.begin = spfi_next_line(spfi_line_end(reader->unread.begin));
    reader->line++;
}

spf_status spfi_peek_data(spfi_reader *reader, const char **word)
{
    for (;; spfi_pass_line(reader)) {
        SPFI_TRY(spfi_peek_line(reader, word));
        if (*word == NULL || spfi_holds_data(*word))
            return SPF_OK;
    }
}
