/* Writing JUnit XML. */
#include "junit.h"

#include <string.h>

#include "base/text.h"

/* Appends escaped text. A character that XML cannot hold, even escaped, becomes U+FFFD. */
static void write_escaped(tac_buffer *out, const char *text, bool keep_lines)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code = 0;
        size_t size = tac_utf8_next(text + at, length - at, &code);
        bool is_space = code == '\n' || code == '\t' || code == '\r';
        if (!size || (code < ' ' && !is_space) || code == 0xfffe || code == 0xffff)
            tac_buffer_print(out, "&#65533;");
        else if ((is_space && !keep_lines) || (size == 1 && strchr("<>&\"'", text[at])))
            tac_buffer_print(out, "&#%d;", (int)code);
        else
            tac_buffer_append(out, text + at, size);
        at += size ? size : 1;
    }
}

static void write_time(tac_buffer *out, int64_t duration_ns)
{
    tac_buffer_print(out, " time=\"%d.%03d\"", (int)(duration_ns / 1000000000),
                     (int)(duration_ns / 1000000 % 1000));
}

void junit_add(junit_suite *suite, const char *name, junit_outcome outcome, const char *message,
               const char *details, int64_t duration_ns)
{
    tac_buffer *out = &suite->cases;
    suite->counts[outcome]++;
    suite->duration_ns += duration_ns;
    tac_buffer_print(out, "    <testcase classname=\"replays\" name=\"");
    write_escaped(out, name, false);
    tac_buffer_byte(out, '"');
    write_time(out, duration_ns);
    if (outcome == JUNIT_PASSED) {
        tac_buffer_print(out, "/>\n");
        return;
    }
    const char *element = outcome == JUNIT_FAILED ? "failure" : "error";
    tac_buffer_print(out, ">\n      <%s message=\"", element);
    write_escaped(out, message, false);
    tac_buffer_print(out, "\">");
    write_escaped(out, details, true);
    tac_buffer_print(out, "</%s>\n    </testcase>\n", element);
}

void junit_write(const junit_suite *suite, tac_buffer *out)
{
    const int32_t *counts = suite->counts;
    tac_buffer_print(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int inner = 0; inner < 2; inner++) {
        tac_buffer_print(
            out, "%s name=\"tactus replay verify\" tests=\"%d\" failures=\"%d\" errors=\"%d\"",
            inner ? "  <testsuite" : "<testsuites",
            counts[JUNIT_PASSED] + counts[JUNIT_FAILED] + counts[JUNIT_ERROR], counts[JUNIT_FAILED],
            counts[JUNIT_ERROR]);
        write_time(out, suite->duration_ns);
        tac_buffer_print(out, ">\n");
    }
    tac_buffer_append(out, suite->cases.data, suite->cases.size);
    tac_buffer_print(out, "  </testsuite>\n</testsuites>\n");
}
