#pragma once

#include <functional>
#include <vector>

namespace raysum {

/// While one exists, the files that its thread writes stay without their names. If it ends without commit(), the
/// earlier files of those names are as they were.
class OutputTransaction {
public:
    OutputTransaction();
    ~OutputTransaction();
    OutputTransaction(const OutputTransaction&) = delete;
    OutputTransaction& operator=(const OutputTransaction&) = delete;

    /// Throws Error.
    void commit();

    /// For a writer's last step, which gives a whole file its name. Without a transaction it runs at once. A signal
    /// that asks the program to end waits for it.
    static void onCommit(std::function<void()> rename);

    /// Whether such a signal waits. A long last step then undoes what it has done, and throws.
    [[nodiscard]] static bool isInterrupted();

private:
    std::vector<std::function<void()>> m_renames;
};

} // namespace raysum
