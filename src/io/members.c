/* Choosing an archive's member, in one pass. Each is ranked by its name, and parsed if it outranks
 * all before it. The best must have no equal. SciPy's arrays are collected on the way. */
#include "io/names.h"
#include "io/numpy.h"
#include "io/sieve.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum {
    UNWANTED,
    ANY_FILE,
    DATA_FILE,
    LIKE_FOLDER,
    LIKE_ARCHIVE,
    LIKE_FOLDER_B,
    LIKE_ARCHIVE_B,
    ASKED_BY_NAME,
    ASKED_BY_PATH
} rank;

typedef struct {
    spfi_reader *reader;
    spfi_unpacker *archive;
    const char *archive_name;
    spf_type type; /* as asked for */
    spfi_npz npz;
    char list[512];
    int64_t count, listed;
    /* The best member so far, and how parsing it went. */
    rank best;
    bool tied;
    spfi_name name;
    const spfi_npy *loaded; /* if it is in `npz`, and so not yet parsed */
    spf_status status;
    int64_t line;
    char cause[768];
} choice;

static bool is_named(const char *name, size_t length, const char *wanted)
{
    return strncmp(name, wanted, length) == 0 && wanted[length] == '\0';
}

/* A browser may have renamed NAME.tar.gz to "NAME (1).tar.gz". */
static bool is_like_archive(const choice *c, const char *name, size_t length)
{
    const char *rest = c->archive_name + strnlen(c->archive_name, length);
    return strncmp(name, c->archive_name, length) == 0 &&
           (*rest == '\0' || *rest == '.' || *spfi_skip_blanks(rest) == '(');
}

static bool is_like_folder(const char *path, const char *name, size_t length)
{
    if ((size_t)(name - path) < length + 1)
        return false;
    const char *folder = name - length - 1;
    return strncmp(folder, name, length) == 0 && (folder == path || folder[-1] == '/');
}

static const char *without_dot_folder(const char *path)
{
    return path != NULL && strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

static bool ends_in_b(const char *name)
{
    const size_t stem = spfi_stem_length(name);
    return stem > 2 && strncmp(name + stem - 2, "_b", 2) == 0;
}

static rank rank_of(const choice *c, const char *path)
{
    const char *asked = without_dot_folder(c->reader->options.member);
    const char *name = spfi_file_name(path);
    const size_t stem = spfi_stem_length(name);
    const bool wants_matrix = c->reader->wanted == SPFI_WANT_MATRIX;
    if (asked != NULL && strcmp(path, asked) == 0)
        return ASKED_BY_PATH;
    if (asked != NULL)
        return strcmp(name, asked) == 0 || is_named(name, stem, asked) ||
                       is_named(path, (size_t)(name - path) + stem, asked)
                   ? ASKED_BY_NAME
                   : UNWANTED;
    if (!spfi_names_data(name, !wants_matrix || spfi_wants_edges(c->reader)))
        return ANY_FILE;
    if (!wants_matrix && ends_in_b(name)) {
        if (is_like_archive(c, name, stem - 2))
            return LIKE_ARCHIVE_B;
        if (is_like_folder(path, name, stem - 2))
            return LIKE_FOLDER_B;
    }
    if (is_like_archive(c, name, stem))
        return LIKE_ARCHIVE;
    return is_like_folder(path, name, stem) ? LIKE_FOLDER : DATA_FILE;
}

/* Such as macOS's ._NAME and .DS_Store. */
static bool is_hidden(const char *path)
{
    return *spfi_file_name(path) == '.' || strstr(path, "__MACOSX/") != NULL;
}

static void add_to_list(choice *c, const spfi_name *name)
{
    const size_t used = strlen(c->list);
    if (c->count++ > c->listed || used + strlen(name->text) + sizeof ", " > sizeof c->list)
        return;
    snprintf(c->list + used, sizeof c->list - used, "%s%s", used > 0 ? ", " : "", name->text);
    c->listed++;
}

static spf_status load_part(choice *c, spfi_npy *part, const spfi_name *name)
{
    free(part->bytes.data);
    *part = (spfi_npy){0};
    const spf_status status = spfi_load_npy(spfi_unpack_member(c->archive), part);
    if (status != SPF_OK)
        c->reader->member = *name;
    return status;
}

static void parse_member(choice *c)
{
    spfi_reader *reader = c->reader;
    spfi_restart_entries(reader);
    reader->header = (spfi_header){0};
    reader->type = c->type;
    c->status = spfi_read_contents(reader, spfi_unpack_member(c->archive));
    c->line = reader->line;
    reader->line = 0;
    snprintf(c->cause, sizeof c->cause, "%s", spf_last_error());
}

static spf_status outcome_of_best(const choice *c)
{
    c->reader->member = c->name;
    if (c->loaded != NULL) {
        c->reader->type = c->type;
        return spfi_take_npy(c->reader, c->loaded);
    }
    c->reader->line = c->line;
    return c->status == SPF_OK ? SPF_OK : SPFI_FAIL(c->status, "%s", c->cause);
}

static spf_status consider(choice *c, const char *path)
{
    const spfi_name name = spfi_quote_name(path);
    const rank r = rank_of(c, path);
    spfi_npy *part = c->reader->options.member == NULL ? spfi_npz_part(&c->npz, path) : NULL;
    add_to_list(c, &name);
    if (part != NULL)
        SPFI_TRY(load_part(c, part, &name));
    c->tied |= r == c->best;
    if (r <= c->best)
        return SPF_OK;
    c->best = r;
    c->tied = false;
    c->name = name;
    c->loaded = part;
    if (part != NULL)
        return SPF_OK;
    parse_member(c);
    /* If no later member should outrank a bad one, the rest need not be unpacked. */
    const rank top = c->reader->wanted == SPFI_WANT_MATRIX ? LIKE_ARCHIVE : LIKE_ARCHIVE_B;
    const bool is_final = r >= top || c->status == SPF_ERROR_OUT_OF_MEMORY;
    return c->status != SPF_OK && is_final ? outcome_of_best(c) : SPF_OK;
}

/* A download's own matrix is not taken for the right-hand sides that it lacks. */
static bool lacks_right_hand_side(const choice *c)
{
    const spfi_header *header = &c->reader->header;
    const char *name = spfi_file_name(c->name.text);
    return c->reader->wanted != SPFI_WANT_MATRIX &&
           (c->best == LIKE_FOLDER || c->best == LIKE_ARCHIVE) && c->status == SPF_OK &&
           c->loaded == NULL && header->indices > 0 && spfi_min(header->rows, header->cols) > 1 &&
           (header->rows == header->cols ||
            is_like_folder(c->name.text, name, spfi_stem_length(name)));
}

/* Nor does b stand in for a matrix whose extension is not known. */
static bool lacks_matrix(const choice *c)
{
    return c->reader->wanted == SPFI_WANT_MATRIX && c->best == DATA_FILE && c->count > 1 &&
           ends_in_b(spfi_file_name(c->name.text));
}

static spf_status refuse_choice(const choice *c)
{
    const char *asked = c->reader->options.member;
    char more[48] = "";
    if (c->count == 0)
        return SPFI_MALFORMED("the archive holds no files");
    if (c->count > c->listed)
        snprintf(more, sizeof more, " and %" PRId64 " more", c->count - c->listed);
    if (asked != NULL)
        return SPFI_MALFORMED("the archive has %s member named '%s'; it holds %s%s",
                              c->best == UNWANTED ? "no" : "more than one",
                              spfi_quote_name(asked).text, c->list, more);
    if (lacks_right_hand_side(c))
        return SPFI_MALFORMED(
            "no member is a right-hand side whose name ends in _b, so name one: it holds %s%s",
            c->list, more);
    return SPFI_MALFORMED("no single member is named like the archive, so name one: it holds %s%s",
                          c->list, more);
}

static spf_status choose(choice *c)
{
    const char *path = NULL;
    do {
        SPFI_TRY(spfi_unpack_next(c->archive, &path));
        if (path != NULL && !is_hidden(path))
            SPFI_TRY(consider(c, without_dot_folder(path)));
    } while (path != NULL);
    if (spfi_npz_is_sparse(&c->npz)) {
        c->reader->type = c->type;
        return spfi_take_npz(c->reader, &c->npz);
    }
    if (c->best == UNWANTED || c->tied || lacks_right_hand_side(c) || lacks_matrix(c))
        return refuse_choice(c);
    return outcome_of_best(c);
}

spf_status spfi_read_archive(spfi_reader *reader, spfi_unpacker *archive, const char *path)
{
    choice c = {.reader = reader,
                .archive = archive,
                .archive_name = spfi_file_name(path),
                .type = reader->type};
    const spf_status status = choose(&c);
    spfi_npz_free(&c.npz);
    return status;
}
