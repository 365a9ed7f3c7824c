/* What another module keeps with a matrix: at most one object of each kind, which is counted in the
 * matrix's bytes and goes when the matrix does. */
#ifndef SPFI_FORMATS_ATTACHMENT_H
#define SPFI_FORMATS_ATTACHMENT_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

/* A module's object begins with this. */
typedef struct spfi_attachment {
    const struct spfi_attachment_kind *kind;
    struct spfi_attachment *next;
    spfi_pool memory;
} spfi_attachment;

typedef struct spfi_attachment_kind {
    size_t size;
    /* For what the object owns beyond its pool. Either may be NULL. */
    void (*destroy)(void *object);
    int64_t (*bytes)(const void *object);
} spfi_attachment_kind;

/* A zeroed object that is not yet attached. `out` is the address of a pointer to it. */
spf_status spfi_attachment_new(const spf_matrix *a, const spfi_attachment_kind *kind, void *out);

/* Returns `status`. On success the object replaces any other of its kind; otherwise it goes. */
spf_status spfi_attach_if(spf_status status, const spf_matrix *a, void *object);

/* NULL if there is none. */
void *spfi_attached(const spf_matrix *a, const spfi_attachment_kind *kind);
void spfi_detach(const spf_matrix *a, const spfi_attachment_kind *kind);
int64_t spfi_attached_bytes(const spf_matrix *a);

/* An attachment that is one array, for a kind of this size. */
typedef struct {
    spfi_attachment attachment;
    void *data;
} spfi_work_array;

/* Gives that kind's array of `count` elements. The first time is synchronous, and in a graph
 * capture is refused with the advice to call `function` beforehand. */
spf_status spfi_work_array_of(const spf_matrix *a, const spfi_attachment_kind *kind, int64_t count,
                              size_t size, const char *function, void **out);

SPF_END_DECLARATIONS

#endif
