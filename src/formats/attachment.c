#include "formats/attachment.h"

#include <stdlib.h>

spf_status spfi_attachment_new(const spf_matrix *a, const spfi_attachment_kind *kind, void *out)
{
    void *object = NULL;
    SPFI_TRY(spfi_host_alloc(1, kind->size, &object));
    *(spfi_attachment *)object = (spfi_attachment){.kind = kind, .memory.ctx = a->ctx};
    memcpy(out, &object, sizeof object);
    return SPF_OK;
}

static void destroy(spfi_attachment *attachment)
{
    if (attachment->kind->destroy != NULL)
        attachment->kind->destroy(attachment);
    spfi_pool_release(&attachment->memory);
    free(attachment);
}

/* The link to that kind's object, or the last, which is NULL. */
static spfi_attachment **link_to(const spf_matrix *a, const spfi_attachment_kind *kind)
{
    spfi_attachment **link = &spfi_mutable(a)->attachments;
    while (*link != NULL && (*link)->kind != kind)
        link = &(*link)->next;
    return link;
}

spf_status spfi_attach_if(spf_status status, const spf_matrix *a, void *object)
{
    spfi_attachment *attachment = object;
    if (status != SPF_OK) {
        destroy(attachment);
        return status;
    }
    spfi_detach(a, attachment->kind);
    *link_to(a, attachment->kind) = attachment;
    return SPF_OK;
}

void *spfi_attached(const spf_matrix *a, const spfi_attachment_kind *kind)
{
    return *link_to(a, kind);
}

void spfi_detach(const spf_matrix *a, const spfi_attachment_kind *kind)
{
    spfi_attachment **link = link_to(a, kind);
    spfi_attachment *attachment = *link;
    if (attachment == NULL)
        return;
    *link = attachment->next;
    destroy(attachment);
}

int64_t spfi_attached_bytes(const spf_matrix *a)
{
    int64_t bytes = 0;
    for (const spfi_attachment *at = a->attachments; at != NULL; at = at->next)
        bytes += at->memory.bytes + (at->kind->bytes != NULL ? at->kind->bytes(at) : 0);
    return bytes;
}

static spf_status attach_array(const spf_matrix *a, const spfi_attachment_kind *kind, int64_t count,
                               size_t size)
{
    spfi_work_array *array = NULL;
    SPFI_TRY(spfi_attachment_new(a, kind, &array));
    return spfi_attach_if(spfi_alloc(&array->attachment.memory, count, size, &array->data), a,
                          array);
}

spf_status spfi_work_array_of(const spf_matrix *a, const spfi_attachment_kind *kind, int64_t count,
                              size_t size, const char *function, void **out)
{
    if (spfi_attached(a, kind) == NULL) {
        spfi_call call;
        SPFI_TRY(spfi_check_first_use(a->ctx, "allocating the work vector", function));
        SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
        SPFI_TRY(spfi_leave(&call, attach_array(a, kind, count, size)));
    }
    *out = ((spfi_work_array *)spfi_attached(a, kind))->data;
    return SPF_OK;
}
