/* Reading zip files and jars.
 *
 * An archive keeps its file open, so it goes on reading the same one after another has taken its
 * name. Any number of threads may read it at once. */
#ifndef FRAMELET_HOST_IO_ZIP_ARCHIVE_H
#define FRAMELET_HOST_IO_ZIP_ARCHIVE_H

#include "vm/value.h"

typedef struct ZipArchive ZipArchive;

/* NULL if the file cannot be opened or is no zip file. */
ZipArchive *zip_archive_open(const char *path);
/* A map from the name of each entry to its place, which is a number. */
Value zip_archive_index(const ZipArchive *archive);
/* The contents of an entry as a byte[]. Throws ZipException if they are damaged or over the limit,
 * or if the file has been overwritten and has another entry at that place. */
Value zip_archive_read(const ZipArchive *archive, Value name, int64_t place, int most_megabytes);

#endif
