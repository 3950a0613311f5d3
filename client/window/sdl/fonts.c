/* Rendering text with SDL_ttf, in whichever font Fontconfig finds for each character. */
#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <string.h>

#include "base/text.h"
#include "sdl/sdl.h"

typedef struct family {
    FcFontSet *choices; /* the best match is first */
    TTF_Font **opened;
} family;

typedef struct fonts {
    family families[FACE_COUNT];
    tac_buffer coverage;
} fonts;

static TTF_Font *open_choice(family *f, int choice)
{
    FcChar8 *path = NULL;
    FcBool outlined = FcFalse;
    int index = 0;
    FcPattern *pattern = f->choices->fonts[choice];
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    FcPatternGetBool(pattern, FC_OUTLINE, 0, &outlined);
    if (!f->opened[choice] && outlined &&
        FcPatternGetString(pattern, FC_FILE, 0, &path) == FcResultMatch)
        f->opened[choice] = TTF_OpenFontIndex((const char *)path, 12, index);
    return f->opened[choice];
}

static TTF_Font *font_for(family *f, uint32_t code)
{
    for (int i = 0; f->choices && i < f->choices->nfont; i++) {
        FcCharSet *has = NULL;
        if (FcPatternGetCharSet(f->choices->fonts[i], FC_CHARSET, 0, &has) == FcResultMatch &&
            FcCharSetHasChar(has, code) && open_choice(f, i))
            return f->opened[i];
    }
    return code == '?' ? NULL : font_for(f, '?');
}

/* HarfBuzz must be told the script of a run whose letters join or reorder. */
static void choose_script(TTF_Font *font, uint32_t code)
{
#if SDL_TTF_VERSION_ATLEAST(2, 20, 0)
    static const struct {
        uint32_t first;
        const char *name;
    } scripts[] = {
        {0, "Latn"},     {0x590, "Hebr"},  {0x600, "Arab"},  {0x700, "Syrc"},  {0x750, "Arab"},
        {0x780, "Thaa"}, {0x7c0, "Nkoo"},  {0x870, "Arab"},  {0x900, "Deva"},  {0x980, "Beng"},
        {0xa00, "Guru"}, {0xa80, "Gujr"},  {0xb00, "Orya"},  {0xb80, "Taml"},  {0xc00, "Telu"},
        {0xc80, "Knda"}, {0xd00, "Mlym"},  {0xd80, "Sinh"},  {0xe00, "Thai"},  {0xe80, "Laoo"},
        {0xf00, "Tibt"}, {0x1000, "Mymr"}, {0x10a0, "Latn"}, {0x1780, "Khmr"}, {0x1800, "Latn"}};
    int32_t at = TAC_COUNT(scripts) - 1;
    while (scripts[at].first > code) at--;
    TTF_SetFontScriptName(font, scripts[at].name);
    TTF_SetFontDirection(font,
                         code >= 0x590 && code < 0x900 ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
#else
    (void)font;
    (void)code;
#endif
}

static uint8_t coverage_at(const SDL_Surface *picture, int x, int y)
{
    const uint32_t *pixels = picture->pixels;
    return (uint8_t)(pixels[y * (picture->pitch / 4) + x] >> 24);
}

/* Copies the picture's coverage, without the transparent rows above and below. */
static void crop(fonts *all, const SDL_Surface *picture, glyph_bitmap *set)
{
    int top = picture->h;
    int bottom = 0;
    for (int y = 0; y < picture->h; y++) {
        for (int x = 0; x < picture->w; x++) {
            if (!coverage_at(picture, x, y)) continue;
            top = tac_min(top, y);
            bottom = y + 1;
        }
    }
    all->coverage.size = 0;
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < picture->w; x++)
            tac_buffer_byte(&all->coverage, coverage_at(picture, x, y));
    *set = (glyph_bitmap){all->coverage.data, picture->w,     tac_max(bottom - top, 0),
                          set->left,          set->top + top, set->advance};
}

static glyph_bitmap set_text(void *context, const char *text, int32_t pixels, face which)
{
    fonts *all = context;
    uint32_t code = '?';
    bool single = !text[tac_utf8_next(text, strlen(text), &code)];
    TTF_Font *font = font_for(&all->families[which], code);
    glyph_bitmap set = {0};
    if (!font || TTF_SetFontSize(font, tac_max(pixels, 1))) return set;
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    choose_script(font, code);
    int left = 0;
    int top = 0;
    if (single) TTF_GlyphMetrics32(font, code, &left, NULL, NULL, &top, &set.advance);
    set.left = tac_min(left, 0);
    set.top = -tac_max(TTF_FontAscent(font), top);
    SDL_Surface *picture = TTF_RenderUTF8_Blended(font, text, (SDL_Color){255, 255, 255, 255});
    if (!picture) return set;
    if (!single) set.advance = picture->w;
    crop(all, picture, &set);
    SDL_FreeSurface(picture);
    return set;
}

static void find_family(family *f, const char *description)
{
    FcPattern *pattern = FcNameParse((const FcChar8 *)description);
    FcResult result = FcResultNoMatch;
    if (!pattern) return;
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    f->choices = FcFontSort(NULL, pattern, FcTrue, NULL, &result);
    f->opened = tac_allocate(f->choices ? (size_t)f->choices->nfont + 1 : 1, sizeof *f->opened);
    FcPatternDestroy(pattern);
}

bool fonts_open(font_backend *backend, tac_error *error)
{
    static const char *const descriptions[FACE_COUNT] = {
        "DejaVu Sans,sans\\-serif", "DejaVu Sans,sans\\-serif:bold", "DejaVu Sans Mono,monospace"};
    if (TTF_Init()) return TAC_FAIL(error, TAC_ERROR_DISK, "cannot set text: %s", TTF_GetError());
    fonts *all = TAC_NEW(fonts);
    *backend = (font_backend){all, set_text};
    for (int i = 0; i < FACE_COUNT; i++) find_family(&all->families[i], descriptions[i]);
    if (font_for(&all->families[FACE_PLAIN], '?')) return true;
    fonts_close(*backend);
    return TAC_FAIL(error, TAC_ERROR_DISK,
                    "this machine has no fonts; install one, such as fonts-dejavu-core");
}

void fonts_close(font_backend backend)
{
    fonts *all = backend.context;
    for (family *f = all->families; f < all->families + FACE_COUNT; f++) {
        for (int i = 0; f->choices && i < f->choices->nfont; i++)
            if (f->opened[i]) TTF_CloseFont(f->opened[i]);
        if (f->choices) FcFontSetDestroy(f->choices);
        free(f->opened);
    }
    tac_buffer_free(&all->coverage);
    free(all);
    TTF_Quit();
    FcFini();
}
