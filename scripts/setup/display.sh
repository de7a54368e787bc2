# shellcheck shell=bash
# Supplies a virtual X server with software OpenGL. conda-forge has none, so it comes from the system.

has_display() {
    [[ ${DISPLAY-} || ${WAYLAND_DISPLAY-} ]]
}

has_xvfb() {
    have Xvfb && have xvfb-run && have xauth
}

xvfb_install_command() {
    if have apt-get; then
        echo "apt-get install -y xvfb xauth libgl1-mesa-dri libglx-mesa0"
    elif have dnf; then
        echo "dnf install -y xorg-x11-server-Xvfb xorg-x11-xauth mesa-dri-drivers mesa-libGL"
    elif have zypper; then
        echo "zypper --non-interactive install xvfb-run xauth Mesa-dri Mesa-libGL1"
    elif have pacman; then
        echo "pacman -S --needed --noconfirm xorg-server-xvfb xorg-xauth mesa"
    fi
}

# Installs only where that takes no password. Otherwise it names the command and returns 1.
provide_xvfb() {
    has_xvfb && return
    local install as_root=(env DEBIAN_FRONTEND=noninteractive) sudo=
    read -ra install <<<"$(xvfb_install_command)"
    if ((${#install[@]} == 0)); then
        say "a virtual display is needed: install Xvfb, xvfb-run, xauth and Mesa's software OpenGL"
        return 1
    fi
    if (($(id -u) != 0)); then
        sudo="sudo "
        as_root=(sudo -n "${as_root[@]}")
    fi
    if "${as_root[@]}" true 2>/dev/null; then
        say "installing Xvfb, for a virtual display"
        {
            [[ ${install[0]} != apt-get ]] || "${as_root[@]}" apt-get update || true
            "${as_root[@]}" "${install[@]}" || true
        } >&2 </dev/null
    fi
    has_xvfb && return
    say "a virtual display is needed: install it with: $sudo${install[*]}"
    return 1
}

in_virtual_display() {
    # Some versions of xvfb-run send the program's standard error to standard output.
    xvfb-run -a -s "-screen 0 1920x1080x24" bash -c 'exec "$@" 2>&8 8>&-' bash "$@" 8>&2
}
