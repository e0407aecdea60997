/*
 * The little of Godot's extension interface that godot.c needs, as it has been since Godot 4.2. Godot keeps each of
 * these layouts and numbers in later versions.
 */

#ifndef TICKWIRE_GODOT_HOST_H
#define TICKWIRE_GODOT_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* Godot's values. Only Godot looks inside them. */
typedef struct godot_variant godot_variant;
typedef struct godot_object godot_object;
typedef struct { void *inside; } godot_name;
typedef struct { void *inside[2]; } godot_bytes;

enum { GODOT_INT = 2, GODOT_NAME = 21, GODOT_BYTES = 29 };               /* types of variant */
enum { GODOT_WRONG_ARGUMENT = 2, GODOT_TOO_MANY = 3, GODOT_TOO_FEW = 4 }; /* faults of a call */
enum { GODOT_SCENE_LEVEL = 2 };                                          /* when classes for scenes are made */
enum { GODOT_VARARG_METHOD = 1 | 16 };

/* Godot finds a method by its name and a hash of its signature. */
#define GODOT_SIZE_HASH 3173160232
#define GODOT_RESIZE_HASH 848867239
#define GODOT_REGISTER_SINGLETON_HASH 965313290
#define GODOT_UNREGISTER_SINGLETON_HASH 3304788590

typedef struct {
    int32_t fault, argument, expected;
} godot_outcome;

/* What an extension's entry point fills in. */
typedef struct {
    int32_t first_level;
    void *context;
    void (*begin)(void *context, int32_t level);
    void (*end)(void *context, int32_t level);
} godot_extension;

typedef struct {
    bool is_virtual, is_abstract, is_exposed;
    void *unused_before[12];
    void (*free_instance)(void *context, void *instance);
    void *unused_after[6];
} godot_class;

typedef struct {
    const godot_name *name;
    const void *context;
    void (*call)(const void *context, void *instance, const godot_variant *const *arguments, int64_t count,
                 godot_variant *result, godot_outcome *outcome);
    void *typed_call; /* which Godot never makes of a vararg method */
    uint32_t flags;

    /* The signature, which stays empty. */
    bool has_result;
    void *result;
    int32_t result_width;
    uint32_t parameter_count;
    void *parameters, *parameter_widths;
    uint32_t default_count;
    void *defaults;
} godot_method;

typedef void (*godot_function)(void);
typedef void (*godot_convert)(void *to, const void *from);
typedef void (*godot_construct)(void *value, const void *const *arguments);
typedef void (*godot_destroy)(void *value);
typedef void (*godot_builtin)(void *value, const void *const *arguments, void *result, int32_t count);

/* The functions that Godot gives by name: each one's result, name and parameters. */
#define GODOT_FUNCTIONS(F)                                                                                   \
    F(void, string_name_new_with_latin1_chars, godot_name *, const char *, bool)                             \
    F(int32_t, variant_get_type, const godot_variant *)                                                      \
    F(godot_convert, get_variant_from_type_constructor, int32_t)                                             \
    F(godot_convert, get_variant_to_type_constructor, int32_t)                                               \
    F(godot_construct, variant_get_ptr_constructor, int32_t, int32_t)                                        \
    F(godot_destroy, variant_get_ptr_destructor, int32_t)                                                    \
    F(godot_builtin, variant_get_ptr_builtin_method, int32_t, const godot_name *, int64_t)                   \
    F(uint8_t *, packed_byte_array_operator_index, godot_bytes *, int64_t)                                   \
    F(const uint8_t *, packed_byte_array_operator_index_const, const godot_bytes *, int64_t)                 \
    F(void, classdb_register_extension_class2, void *, const godot_name *, const godot_name *,               \
      const godot_class *)                                                                                   \
    F(void, classdb_register_extension_class_method, void *, const godot_name *, const godot_method *)       \
    F(void, classdb_unregister_extension_class, void *, const godot_name *)                                  \
    F(godot_object *, classdb_construct_object, const godot_name *)                                          \
    F(const void *, classdb_get_method_bind, const godot_name *, const godot_name *, int64_t)                \
    F(godot_object *, global_get_singleton, const godot_name *)                                              \
    F(void, object_method_bind_ptrcall, const void *, godot_object *, const void *const *, void *)           \
    F(void, object_set_instance, godot_object *, const godot_name *, void *)                                 \
    F(void, object_destroy, godot_object *)

#endif
