/* Exchanging a halo, in either direction. */
#include "mpi/halo.h"

enum { HALO_TAG = 1 };

/* A halo as seen in one direction. */
typedef struct {
    const spfi_halo *halo;
    const spfi_traffic *in, *out;
    spfi_staging staging;
} route;

static route route_of(const spfi_halo *halo, bool back)
{
    const spfi_staging s = halo->staging;
    return back ? (route){halo, &halo->out, &halo->in, {s.packed, s.incoming, s.outgoing}}
                : (route){halo, &halo->in, &halo->out, s};
}

/* Integers travel as the real type of their size, which is only ever copied. */
static spf_array as_values(spf_array array)
{
    if (array.type == SPF_I32 || array.type == SPF_I64)
        array.type = array.type == SPF_I32 ? SPF_F32 : SPF_F64;
    return array;
}

static spf_status post(const route *r, const spfi_traffic *traffic, void *staged,
                       MPI_Request *requests)
{
    const spf_type type = as_values(traffic->values).type;
    MPI_Datatype element = spfi_mpi_datatype(type);
    MPI_Comm comm = r->halo->group->comm;
    char *buffer = staged != NULL ? staged : traffic->values.data;
    for (int i = 0; i < traffic->messages; i++) {
        const int rank = traffic->neighbours[i];
        const int count = traffic->counts[rank] * r->halo->width;
        char *data =
            buffer + (size_t)traffic->starts[rank] * (size_t)r->halo->width * spf_type_size(type);
        SPFI_TRY(spfi_mpi_check(
            traffic == r->in ? MPI_Irecv(data, count, element, rank, HALO_TAG, comm, &requests[i])
                             : MPI_Isend(data, count, element, rank, HALO_TAG, comm, &requests[i]),
            "starting the halo exchange"));
    }
    return SPF_OK;
}

static spf_status post_all(const route *r)
{
    SPFI_TRY(post(r, r->in, r->staging.incoming, r->halo->requests));
    return post(r, r->out, r->staging.outgoing, r->halo->requests + r->in->messages);
}

/* One by one, since GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short. */
static spf_status wait_for_all(const spfi_halo *halo)
{
    for (int i = 0; i < halo->in.messages + halo->out.messages; i++)
        SPFI_TRY(
            spfi_mpi_check(MPI_Wait(&halo->requests[i], MPI_STATUS_IGNORE), "exchanging the halo"));
    return SPF_OK;
}

#if SPFI_HAVE_CUDA
static spf_status exchange(const void *data)
{
    const route *r = data;
    SPFI_TRY(post_all(r));
    return wait_for_all(r->halo);
}
#endif

static spf_status start(route r)
{
    if (r.staging.packed == NULL)
        return post_all(&r);
    return WITH_CUDA(spfi_staging_offer(r.halo->ctx, &r.staging, r.out->values), SPF_OK);
}

/* A GPU's messages start only here, once the work that hides them has been launched. The event also
 * shows that the last exchange's readers are done with the buffers. */
static spf_status finish(route r)
{
    if (r.staging.packed == NULL)
        return wait_for_all(r.halo);
    SPFI_TRY(WITH_CUDA(spfi_staging_exchange(r.halo->ctx, &r.staging, exchange, &r), SPF_OK));
    return WITH_CUDA(spfi_staging_accept(r.halo->ctx, &r.staging, r.in->values), SPF_OK);
}

spf_status spfi_halo_send(spfi_halo *halo, bool back)
{
    return start(route_of(halo, back));
}

spf_status spfi_halo_receive(spfi_halo *halo, bool back)
{
    return finish(route_of(halo, back));
}

spf_status spfi_halo_begin(spfi_halo *halo, spf_array block)
{
    SPFI_TRY(
        spf_vector_gather(halo->ctx, as_values(block), halo->wanted, as_values(halo->out.values)));
    return start(route_of(halo, false));
}

spf_status spfi_halo_end(spfi_halo *halo)
{
    return finish(route_of(halo, false));
}

spf_status spfi_halo_begin_back(spfi_halo *halo)
{
    return start(route_of(halo, true));
}

/* Two ranks may add to one element, so they take turns. */
spf_status spfi_halo_end_back(spfi_halo *halo, spf_array block)
{
    const spfi_traffic *out = &halo->out;
    SPFI_TRY(finish(route_of(halo, true)));
    for (int i = 0; i < out->messages; i++) {
        const int first = out->starts[out->neighbours[i]];
        const int count = out->counts[out->neighbours[i]];
        SPFI_TRY(spf_vector_scatter_add(halo->ctx, spf_array_slice(out->values, first, count),
                                        spf_array_slice(halo->wanted, first, count), block));
    }
    return SPF_OK;
}

spf_status spfi_halo_fetch(spfi_halo *halo, spf_array block, spf_array ghosts)
{
    const spf_array arrived = as_values(halo->in.values);
    SPFI_TRY(spfi_halo_begin(halo, block));
    SPFI_TRY(spfi_halo_end(halo));
    return halo->places.size > 0
               ? spf_vector_gather(halo->ctx, arrived, halo->places, as_values(ghosts))
               : spf_vector_copy(halo->ctx, arrived, as_values(ghosts));
}

spf_status spfi_halo_add_back(spfi_halo *halo, spf_array ghosts, spf_array block)
{
    SPFI_TRY(halo->places.size > 0
                 ? spf_vector_permute(halo->ctx, ghosts, halo->places, halo->in.values)
                 : spf_vector_copy(halo->ctx, ghosts, halo->in.values));
    SPFI_TRY(spfi_halo_begin_back(halo));
    return spfi_halo_end_back(halo, block);
}
