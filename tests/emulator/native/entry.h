// Describes a kernel to Python: its parameters, and a function that calls it from an array of
// pointers to their values, as cuLaunchKernel does. kernels.py mirrors these structs.
#pragma once

namespace emulator {

struct Parameter {
    char kind;  // as numpy's dtype.kind; 'V' is a struct, or void
    bool pointer, writable;
    int size, alignment;  // of the pointee, for a pointer
};

struct Entry {
    const char* name;
    void (*call)(void**);
    const Parameter* parameters;
    int parameter_count, max_threads;
};

template <class T>
constexpr char kind_of() {
    if constexpr (__is_class(T) || __is_union(T)) return 'V';
    else if constexpr (__is_enum(T)) return kind_of<__underlying_type(T)>();
    else if constexpr (__is_same(const T, const bool)) return 'b';
    else if constexpr (T(0.5) != T(0)) return 'f';
    else return T(-1) < T(0) ? 'i' : 'u';
}

template <class T>
constexpr Parameter parameter{kind_of<T>(), false, false, sizeof(T), alignof(T)};
template <class T>
constexpr Parameter parameter<T*>{kind_of<T>(), true, !__is_same(T, const T), sizeof(T),
                                  alignof(T)};
template <>
constexpr Parameter parameter<void*>{'V', true, true, 1, 1};
template <>
constexpr Parameter parameter<const void*>{'V', true, false, 1, 1};

template <auto kernel, class = decltype(kernel)>
struct Kernel;

template <auto kernel, class... Types>
struct Kernel<kernel, void (*)(Types...)> {
    static constexpr Parameter parameters[sizeof...(Types) + 1] = {parameter<Types>...};

    struct Call {
        Call(Types... values) { kernel(values...); }
    };
    // Braces, unlike parentheses, evaluate their arguments in order.
    static void call(void** values) { Call{*static_cast<Types*>(*values++)...}; }

    static constexpr Entry entry(const char* name, int max_threads) {
        return {name, call, parameters, sizeof...(Types), max_threads};
    }
};

}  // namespace emulator

extern "C" char* emulator_shared_anchor() {
    static thread_local char anchor;
    return &anchor;
}
