#include "io/text.h"

#include <stdio.h>
#include <string.h>

int spfi_match(const char *text, const char *lower_case)
{
    int i = 0;
    /* Not strncasecmp, for which a Turkish I is no i. */
    for (; lower_case[i] != '\0'; i++)
        if (text[i] + (text[i] >= 'A' && text[i] <= 'Z' ? 'a' - 'A' : 0) != lower_case[i])
            return 0;
    return i;
}

int spfi_count_words(const char *p)
{
    int count = 0;
    for (p = spfi_skip_blanks(p); !spfi_ends_line(*p); p = spfi_skip_blanks(spfi_word_end(p)))
        count++;
    return count;
}

spfi_quote spfi_quote_word(const char *word)
{
    spfi_quote quote = {""};
    size_t used = 0;
    for (; !spfi_ends_word(*word) && used < sizeof quote.text - sizeof "\\xff..."; word++) {
        const unsigned char c = (unsigned char)*word;
        if (c > ' ' && c <= '~')
            quote.text[used++] = *word;
        else
            used += (size_t)snprintf(quote.text + used, sizeof quote.text - used, "\\x%02x", c);
    }
    if (!spfi_ends_word(*word))
        memcpy(quote.text + used, "...", sizeof "...");
    return quote;
}

spfi_name spfi_quote_name(const char *name)
{
    spfi_name quote = {""};
    size_t used = 0;
    for (; name[used] != '\0' && used < sizeof quote.text - sizeof "..."; used++)
        quote.text[used] = *((unsigned char)name[used] < ' ' ? "?" : name + used);
    if (name[used] != '\0')
        memcpy(quote.text + used, "...", sizeof "...");
    return quote;
}

spf_status spfi_refuse_long_line(void)
{
    return SPFI_MALFORMED("the line is longer than the limit of %d bytes", SPFI_MAX_LINE);
}

spf_status spfi_locate(spf_status status, const char *name, int64_t line)
{
    /* A very long path must leave room for the cause. */
    const size_t most = 512;
    const size_t length = strlen(name);
    char place[32] = "";
    if (status == SPF_OK)
        return status;
    if (line > 0)
        snprintf(place, sizeof place, "line %" PRId64 ": ", line);
    return SPFI_FAIL(status, "%s%s: %s%s", length > most ? "..." : "",
                     length > most ? name + length - most : name, place, spf_last_error());
}
