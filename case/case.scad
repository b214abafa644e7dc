// A case and camera stalk for chessitize. Millimetres. Measure your parts before printing.
//   openscad -D 'part="shell"' -o shell.stl case/case.scad
// Each part is laid out as it should be printed.
part = "assembly"; // [assembly, shell, base, stalk, neck, head]

/* [Case] */
width = 176;
depth = 104;
height = 62;
wall = 2.4;
// How far the front leans back, in degrees.
lean = 22;
play = 0.3;

/* [Bought parts] */
// A 2.42 inch OLED: the lit area with a margin, and the screw holes.
window = [57, 29.5];
display_holes = [66, 38.5];
big_button = 30;
small_button = 7;
led = 5;
// The same on every Raspberry Pi camera module. Its ribbon points at the hinge.
camera_holes = [21, 12.5];

/* [Stalk] */
segments = 2;
segment = 150;
// The camera's axis, in degrees from vertical.
aim = 42;

/* [Hidden] */
$fn = 40;
tube = [28, 16];
plug = [tube.x - 2 * wall, tube.y - 2 * wall];
plug_length = 20;
ribbon = [19, 5];
setback = height * tan(lean);
stalk_at = [0, depth - 16, height];
hinge_height = 20;
ear = 3;
screws = [for (x = [-1, 1], y = [8, depth - 6]) [x * (width / 2 - 6), y]];
// A Zero uses the four holes nearest the back; a Pi 3, 4 or 5 the four outermost.
pi_holes = [for (x = [-29, 29], y = [0, 23, 49]) [x, depth - 10 - y]];

module bar(size, length) linear_extrude(length) square(size, center = true);
module hole(d, length = 3 * wall) cylinder(d = d, h = length, center = true);
module pairs(size) for (x = [-1, 1], y = [-1, 1]) translate([x * size.x, y * size.y] / 2) children();

module wedge(inset = 0)
    rotate([90, 0, 90]) linear_extrude(width - 2 * inset, center = true) offset(-inset)
        polygon([[0, 0], [depth, 0], [depth, height], [setback, height]]);

// On the front, with z pointing out of the case.
module at_displays()
    for (x = [-1, 1]) rotate([90 - lean, 0, 0]) translate([x * 41, 36, 0]) children();
module at_big_buttons() for (x = [-1, 1]) translate([x * 58, 66, height]) children();
module at_small_buttons() for (x = [-1, 0, 1]) translate([x * 17, 48, height]) children();
module at_leds() for (x = [-1, 1]) translate([x * 58, 38, height]) children();

module shell() difference() {
    union() {
        difference() {
            wedge();
            wedge(wall);
            hull() for (z = [0, -2 * wall]) translate([0, 0, z]) intersection() {
                wedge(wall);
                bar([2 * width, 4 * depth], wall + 0.1);
            }
        }
        intersection() {
            wedge();
            for (at = screws) translate(at) hull() {
                bar([12, 12], 12);
                translate([sign(at.x) * 5, 0, 0]) bar([2, 12], 24);
            }
        }
        translate(stalk_at - [0, 0, plug_length]) bar(tube, plug_length);
    }
    for (at = screws) translate(at) hole(2.6, 20);
    at_displays() {
        cube([window.x, window.y, 3 * wall], center = true);
        pairs(display_holes) hole(2.7);
    }
    at_big_buttons() hole(big_button + play);
    at_small_buttons() hole(small_button + play);
    at_leds() hole(led + play);
    translate(stalk_at - [0, 0, plug_length + 1]) bar(plug + [play, play], plug_length + 2);
    for (n = [0 : 2]) translate([(n - 1) * 17, 37, height - 0.6]) linear_extrude(1)
        text(["–", "II", "+"][n], size = 6, halign = "center", valign = "center");
    // The power lead, and air.
    translate([0, depth, -1]) bar([66, 3 * wall], 15);
    for (x = [42 : 8 : 70], side = [-1, 1]) translate([side * x, depth, 18]) bar([3, 3 * wall], 28);
}

module base() difference() {
    union() {
        translate([-width / 2, 0, 0]) cube([width, depth, wall]);
        for (at = pi_holes) translate(at) cylinder(d = 6, h = wall + 4);
    }
    for (at = screws) translate(at) hole(3.3);
    for (at = pi_holes) translate([at.x, at.y, 1]) cylinder(d = 2.2, h = 10);
}

// A piece of stalk, standing on a plug that fits the piece below, with the ribbon running through.
module plugged(length) difference() {
    union() {
        bar(tube, length);
        translate([0, 0, -plug_length]) bar(plug, plug_length + 1);
        children();
    }
    translate([0, 0, -plug_length - 1]) bar(ribbon, length + plug_length + 2);
}

module stalk() difference() {
    plugged(segment);
    translate([0, 0, segment - plug_length - 1]) bar(plug + [play, play], plug_length + 2);
}

module hinge_ear(x, towards) translate([x, 0, 0]) rotate([0, 90, 0]) difference() {
    hull() for (at = [[0, 0], towards]) translate(at) hole(10, ear);
    hole(3.2);
}

module neck() plugged(5) translate([0, 0, hinge_height])
    for (side = [-1, 1]) hinge_ear(side * (tube.x - ear) / 2, [hinge_height - 5, 0]);

// The hinge is the x axis. The camera is screwed under the plate, and looks down.
module head() {
    reach = tube.x / 2 + play + ear;
    for (side = [-1, 1]) hinge_ear(side * (reach - ear / 2), [0, -8]);
    translate([0, -26, 5 - wall]) difference() {
        bar([2 * reach, 36], wall);
        translate([0, -1.25, 0]) pairs(camera_holes) hole(2.2);
    }
}

module camera() translate([0, -27.25 + camera_holes.y / 2, -1]) {
    color("darkgreen") translate([0, -2.5, 0]) bar([25, 24], 1);
    color("black") translate([0, 0, -8]) cylinder(d = 9, h = 8);
}

module assembly() {
    color("slategray") shell();
    color("dimgray") translate([0, 0, -wall]) base();
    color("black") at_displays() translate([0, 0, -wall - 1]) bar(window + [4, 4], 1);
    color("white") at_displays() translate([0, 0, -wall]) linear_extrude(0.1)
        text("5:03", size = 17, halign = "center", valign = "center");
    color("ivory") at_big_buttons() cylinder(d1 = big_button + 3, d2 = big_button - 3, h = 8);
    color("ivory") at_small_buttons() cylinder(d = small_button, h = 5);
    color("lime") at_leds() sphere(d = led);
    translate(stalk_at) {
        for (n = [0 : segments - 1]) translate([0, 0, n * segment])
            color(n % 2 ? "slategray" : "lightslategray") stalk();
        translate([0, 0, segments * segment]) {
            color("orange") neck();
            translate([0, 0, hinge_height]) rotate([-aim, 0, 0]) {
                color("orange") head();
                camera();
            }
        }
    }
}

module printable(name) {
    if (name == "shell") translate([0, depth, height]) rotate([180, 0, 0]) shell();
    if (name == "base") base();
    if (name == "stalk") translate([0, 0, segment]) rotate([180, 0, 0]) stalk();
    if (name == "neck") translate([0, 0, plug_length]) neck();
    if (name == "head") translate([0, 0, 5]) rotate([180, 0, 0]) head();
}

module parts() color("tan") {
    printable("shell");
    translate([0, -125, 0]) printable("base");
    translate([120, 80, 0]) printable("stalk");
    translate([120, 0, 0]) printable("neck");
    translate([120, -100, 0]) printable("head");
}

if (part == "assembly") {
    assembly();
    translate([260, 0, 0]) parts();
} else printable(part);
