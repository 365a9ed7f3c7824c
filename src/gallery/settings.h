/* A generator's settings, as text and as a struct. */
#ifndef SPFI_GALLERY_SETTINGS_H
#define SPFI_GALLERY_SETTINGS_H

#include "core/status.h"

#include <sparsefmt/gallery.h>

SPF_BEGIN_DECLARATIONS

/* Checks `options`, which may be NULL, and applies to it what follows the colon in `spec`. */
spf_status spfi_gallery_settings(const char *spec, const spf_gallery_options *options,
                                 spf_gallery_options *settings);

SPF_END_DECLARATIONS

#endif
