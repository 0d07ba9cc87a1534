// SPDX-License-Identifier: BSD-3-Clause
// plugin_host LIBRARY ARGUMENT...: loads a library privately, as Python does, and runs its main.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*run)(int, char **) = plugin ? (int (*)(int, char **))dlsym(plugin, "main") : NULL;
    if (!run) {
        fprintf(stderr, "plugin_host: %s\n", dlerror());
        return 1;
    }
    return run(argc - 1, argv + 1);
}
