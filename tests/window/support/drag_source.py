"""A small window that offers one file for dragging, as a file manager does.

Prints its X11 id once it is on screen, and exits when the drag ends.
"""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
gi.require_version("GdkX11", "3.0")
from gi.repository import Gdk, GdkX11, Gtk

uri = Path(sys.argv[1]).resolve().as_uri()

window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=40, default_height=40)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _window, _context, data, *_: data.set_uris([uri]))
window.connect("drag-end", Gtk.main_quit)
window.connect("map-event", lambda *_: print(GdkX11.X11Window.get_xid(window.get_window()), flush=True))
window.show()
Gtk.main()
