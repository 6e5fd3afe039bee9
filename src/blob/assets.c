// The part that lists the assets: reading it and checking it.
#include "verify.h"

bool bake_blob_asset(const bake_blob *blob, uint32_t index, bake_asset *asset) {
    const AssetsPart *part = (const AssetsPart *)blob->reserved[BLOB_ASSETS_SLOT];
    if (!part || index >= part->assets.count) {
        return false;
    }
    const AssetRecord *record = BLOB_AT(AssetRecord, part, part->assets.offset) + index;
    asset->path = BLOB_AT(char, part, part->text.offset) + record->path;
    asset->sections = BLOB_AT(uint32_t, part, part->sections.offset) + record->first_section;
    asset->section_count = record->section_count;
    return true;
}

bool blob_verify_assets(const PartVerifier *verifier) {
    const AssetsPart *part = BLOB_AT(AssetsPart, verifier->part, 0);
    if (!verify_span(verifier, &part->assets, sizeof(AssetRecord)) ||
        !verify_span(verifier, &part->sections, sizeof(uint32_t)) ||
        !verify_text(verifier, &part->text)) {
        return false;
    }
    const AssetRecord *records = BLOB_AT(AssetRecord, part, part->assets.offset);
    const uint32_t *sections = BLOB_AT(uint32_t, part, part->sections.offset);
    uint64_t next = 0;
    for (const AssetRecord *record = records; record < records + part->assets.count; record++) {
        uint64_t end = next + record->section_count;
        if (!verify_that(verifier,
                         record->path < part->text.count && record->first_section == next &&
                             end <= part->sections.count,
                         record, "an asset's path or sections are out of range")) {
            return false;
        }
        for (; next < end; next++) {
            if (!verify_that(
                    verifier, bake_blob_find_section(verifier->blob, sections[next]) != BAKE_NONE,
                    &sections[next], "an asset is used by a section that the blob does not have")) {
                return false;
            }
        }
    }
    return true;
}
