//go:build cgo

/*
 * The library as a GDExtension. It gives Godot one singleton, TickwireLibrary, whose methods are the calls of
 * tickwire.h for the addon's scripts to use. Their arguments are integers and PackedByteArrays: text is UTF-8 with a
 * zero at its end, and a value is its doubles. Each returns the call's status, except:
 *
 *     open          the handle, or 0
 *     update, ask   a copy of the notices, or null
 *     error         the text
 *
 * Godot may begin and end an extension many times, while the library stays loaded. So all that is Godot's is made in
 * begin and freed in end, and scripts own none of it. Handles are the library's, and last through both.
 */

#include <string.h>

#include "godot_host.h"
#include "tickwire.h"

static struct {
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
    GODOT_FUNCTIONS(DECLARE)
#undef DECLARE
    godot_builtin size, resize; /* of bytes */
} godot;

static godot_name class_name;
static godot_object *singleton;

static godot_name new_name(const char *text) {
    godot_name name;
    godot.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

static void free_name(godot_name *name) { godot.variant_get_ptr_destructor(GODOT_NAME)(name); }

/* Arguments and results ------------------------------------------------------------------------------------ */

enum { MAX_ARGUMENTS = 3 };

typedef struct {
    uint32_t number;
    godot_bytes bytes; /* which keeps data in place */
    const uint8_t *data;
    uint32_t size;
} argument;

static uint32_t saturated(int64_t n) { return n < 0 || n > UINT32_MAX ? UINT32_MAX : (uint32_t)n; }

static void read_argument(argument *to, int32_t type, const godot_variant *from) {
    int64_t n = 0;
    if (type == GODOT_INT) {
        godot.get_variant_to_type_constructor(type)(&n, from);
        to->number = saturated(n);
        return;
    }
    godot.get_variant_to_type_constructor(type)(&to->bytes, from);
    godot.size(&to->bytes, NULL, &n, 0);
    to->size = saturated(n);
    to->data = n > 0 ? godot.packed_byte_array_operator_index_const(&to->bytes, 0) : NULL;
}

/* Text with no end is NULL, which the library refuses. */
static const char *text(const argument *a) { return a->size > 0 && !a->data[a->size - 1] ? (const char *)a->data : NULL; }
static const double *numbers(const argument *a) { return (const void *)a->data; }
static uint32_t count(const argument *a) { return a->size / sizeof(double); }

static void give_number(godot_variant *result, int64_t n) { godot.get_variant_from_type_constructor(GODOT_INT)(result, &n); }

static void give_bytes(godot_variant *result, const void *data, int64_t size) {
    godot_bytes bytes;
    int64_t failure = 0;
    godot.variant_get_ptr_constructor(GODOT_BYTES, 0)(&bytes, NULL);
    godot.resize(&bytes, (const void *[]){&size}, &failure, 1);
    if (size > 0 && !failure) {
        memcpy(godot.packed_byte_array_operator_index(&bytes, 0), data, (size_t)size);
    }
    godot.get_variant_from_type_constructor(GODOT_BYTES)(result, &bytes);
    godot.variant_get_ptr_destructor(GODOT_BYTES)(&bytes);
}

static void give_notices(godot_variant *result, tickwire_status status, const tickwire_notices *notices) {
    if (status == TICKWIRE_OK) {
        give_bytes(result, notices->first, (const char *)notices->end - (const char *)notices->first);
    }
}

/* Methods -------------------------------------------------------------------------------------------------- */

static void call_error(const argument *a, godot_variant *result) {
    give_bytes(result, tickwire_error(), (int64_t)strlen(tickwire_error()));
}

static void call_open(const argument *a, godot_variant *result) {
    tickwire_handle handle = 0;
    give_number(result, tickwire_open(a[0].number, text(&a[1]), &handle) == TICKWIRE_OK ? handle : 0);
}

static void call_set(const argument *a, godot_variant *result) {
    give_number(result, tickwire_set(a[0].number, text(&a[1]), text(&a[2])));
}

static void call_load(const argument *a, godot_variant *result) {
    give_number(result, tickwire_load(a[0].number, a[1].data, a[1].size));
}

static void call_start(const argument *a, godot_variant *result) {
    give_number(result, tickwire_start(a[0].number, a[1].number));
}

static void call_update(const argument *a, godot_variant *result) {
    tickwire_notices notices;
    give_notices(result, tickwire_update(a[0].number, &notices), &notices);
}

static void call_set_input(const argument *a, godot_variant *result) {
    give_number(result, tickwire_set_input(a[0].number, numbers(&a[1]), count(&a[1])));
}

static void call_command(const argument *a, godot_variant *result) {
    give_number(result, tickwire_command(a[0].number, a[1].number, numbers(&a[2]), count(&a[2])));
}

static void call_send(const argument *a, godot_variant *result) {
    give_number(result, tickwire_send(a[0].number, a[1].number, numbers(&a[2]), count(&a[2])));
}

static void call_ask(const argument *a, godot_variant *result) {
    tickwire_notices notices;
    give_notices(result, tickwire_ask(a[0].number, a[1].number, &notices), &notices);
}

static void call_close(const argument *a, godot_variant *result) { give_number(result, tickwire_close(a[0].number)); }

typedef struct {
    const char *name;
    void (*call)(const argument *arguments, godot_variant *result);
    int32_t count, types[MAX_ARGUMENTS];
} method;

static const method methods[] = {
    {"error", call_error, 0, {0}},
    {"open", call_open, 2, {GODOT_INT, GODOT_BYTES}},
    {"set_option", call_set, 3, {GODOT_INT, GODOT_BYTES, GODOT_BYTES}}, /* every object has a set */
    {"load", call_load, 2, {GODOT_INT, GODOT_BYTES}},
    {"start", call_start, 2, {GODOT_INT, GODOT_INT}},
    {"update", call_update, 1, {GODOT_INT}},
    {"set_input", call_set_input, 2, {GODOT_INT, GODOT_BYTES}},
    {"command", call_command, 3, {GODOT_INT, GODOT_INT, GODOT_BYTES}},
    {"send", call_send, 3, {GODOT_INT, GODOT_INT, GODOT_BYTES}},
    {"ask", call_ask, 2, {GODOT_INT, GODOT_INT}},
    {"close", call_close, 1, {GODOT_INT}},
};

static void dispatch(const void *context, void *instance, const godot_variant *const *given, int64_t given_count,
                     godot_variant *result, godot_outcome *outcome) {
    const method *m = context;
    if (given_count != m->count) {
        *outcome = (godot_outcome){given_count < m->count ? GODOT_TOO_FEW : GODOT_TOO_MANY, 0, m->count};
        return;
    }
    for (int32_t i = 0; i < m->count; i++) {
        if (godot.variant_get_type(given[i]) != m->types[i]) {
            *outcome = (godot_outcome){GODOT_WRONG_ARGUMENT, i, m->types[i]};
            return;
        }
    }
    argument arguments[MAX_ARGUMENTS] = {0};
    for (int32_t i = 0; i < m->count; i++) {
        read_argument(&arguments[i], m->types[i], given[i]);
    }
    m->call(arguments, result);
    for (int32_t i = 0; i < m->count; i++) {
        if (m->types[i] == GODOT_BYTES) {
            godot.variant_get_ptr_destructor(GODOT_BYTES)(&arguments[i].bytes);
        }
    }
}

/* The extension's life ------------------------------------------------------------------------------------- */

static godot_builtin method_of_bytes(const char *text, int64_t hash) {
    godot_name name = new_name(text);
    const godot_builtin found = godot.variant_get_ptr_builtin_method(GODOT_BYTES, &name, hash);
    free_name(&name);
    return found;
}

/* Calls a method of Engine with the singleton's name and, if it takes one, the singleton. */
static void tell_engine(const char *text, int64_t hash) {
    godot_name engine = new_name("Engine"), name = new_name(text);
    godot.object_method_bind_ptrcall(godot.classdb_get_method_bind(&engine, &name, hash),
                                     godot.global_get_singleton(&engine), (const void *[]){&class_name, &singleton}, NULL);
    free_name(&name);
    free_name(&engine);
}

static void free_nothing(void *context, void *instance) {}

static void begin(void *extension, int32_t level) {
    if (level != GODOT_SCENE_LEVEL) {
        return;
    }
    godot.size = method_of_bytes("size", GODOT_SIZE_HASH);
    godot.resize = method_of_bytes("resize", GODOT_RESIZE_HASH);

    class_name = new_name("TickwireLibrary");
    godot_name parent = new_name("Object");
    const godot_class abstract = {.is_abstract = true, .is_exposed = true, .free_instance = free_nothing};
    godot.classdb_register_extension_class2(extension, &class_name, &parent, &abstract);
    for (const method *m = methods; m < methods + sizeof methods / sizeof *methods; m++) {
        godot_name name = new_name(m->name);
        const godot_method info = {.name = &name, .context = m, .call = dispatch, .flags = GODOT_VARARG_METHOD};
        godot.classdb_register_extension_class_method(extension, &class_name, &info);
        free_name(&name);
    }
    singleton = godot.classdb_construct_object(&parent);
    godot.object_set_instance(singleton, &class_name, &godot); /* it has no state, but must not be NULL */
    tell_engine("register_singleton", GODOT_REGISTER_SINGLETON_HASH);
    free_name(&parent);
}

static void end(void *extension, int32_t level) {
    if (level != GODOT_SCENE_LEVEL || !singleton) {
        return;
    }
    tell_engine("unregister_singleton", GODOT_UNREGISTER_SINGLETON_HASH);
    godot.object_destroy(singleton);
    singleton = NULL;
    godot.classdb_unregister_extension_class(extension, &class_name);
    free_name(&class_name);
}

/* The entry point that tickwire.gdextension names. It fails in a Godot that lacks one of the functions. */
TICKWIRE_API bool tickwire_godot_init(godot_function (*find)(const char *name), void *extension, godot_extension *out) {
#define FIND(result, name, ...)                                                                              \
    if (!(godot.name = (result(*)(__VA_ARGS__))find(#name))) {                                               \
        return false;                                                                                        \
    }
    GODOT_FUNCTIONS(FIND)
#undef FIND
    *out = (godot_extension){GODOT_SCENE_LEVEL, extension, begin, end};
    return true;
}
