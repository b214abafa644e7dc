// A case and camera mounts for chessitize. Millimetres. Measure your parts before printing.
//   openscad -D 'part="shell"' -o shell.stl case/case.scad
// Each part is laid out as it should be printed. The manual's picture is made by:
//   openscad --imgsize=1400,900 --camera=45,0,150,72,0,22,1480 --colorscheme=Tomorrow \
//     -o docs/images/case.png case/case.scad
part = "assembly"; // [assembly, shell, base, stalk, neck, head, bracket]

/* [Case] */
width = 176;
depth = 104;
height = 62;
wall = 2.4;
// How far the front leans back, in degrees.
lean = 22;
play = 0.3;
// The height of the rubber feet.
feet = 3;

/* [Bought parts] */
// The small one is Adafruit's 938. The large ones, of 2.42 inches, differ from maker to maker.
display = "small"; // [small, large]
// The lit area with a margin, and how far its centre is above that of the screw holes.
window = display == "small" ? [31.4, 16.7] : [57, 29.5];
window_rise = display == "small" ? 2.1 : 0;
display_holes = display == "small" ? [30.48, 27.94] : [66, 38.5];
display_screw = display == "small" ? 2 : 2.5;
// Posts keep the screws from pressing the glass against the case.
display_posts = display == "small" ? 2.2 : 0;
big_button = 30;
small_button = 7;
led = 5;
// The same on every Raspberry Pi camera module. Its ribbon points at the hinge.
camera_holes = [21, 12.5];

/* [Stalk] */
// With none, the bracket holds the camera.
segments = 2;
segment = 150;
// The camera's axis on the stalk, in degrees from vertical.
aim = segments == 1 ? 58 : 45;

/* [Bracket] */
// The lens's height above the table.
bracket_height = 130;
// The camera's axis, in degrees from vertical.
bracket_aim = 72;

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
table = -wall - feet;
// From the lens's tip to the plate that the camera is screwed to.
camera_depth = 11.6;
// From the hinge.
head_lens = [0, -21, 5 - wall - camera_depth];
// From the stalk's socket. The lens is ahead of the buttons, so a hand on them is behind it.
bracket_lens = [0, setback, table + bracket_height] - stalk_at;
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
        at_displays() pairs(display_holes) translate([0, 0, -wall - display_posts])
            cylinder(d = display_screw + 2.2, h = display_posts + 1);
    }
    for (at = screws) translate(at) hole(2.6, 20);
    at_displays() {
        // The players look in from the sides, so the window widens that way.
        translate([0, window_rise, -wall - 0.1])
            linear_extrude(wall + 0.2, scale = [1 + 3 * wall / window.x, 1])
                square(window, center = true);
        pairs(display_holes) hole(display_screw + 0.2, 2 * (wall + display_posts + 1));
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
        translate([0, 26 + head_lens.y, 0]) camera_screws();
    }
}

// The lens is level with the two screws nearest the ribbon.
module camera_screws() translate([0, -camera_holes.y / 2, 0]) pairs(camera_holes) hole(2.2, 10);

// These put the lens's tip at the origin, looking down z, with the ribbon leaving along y.
module at_bracket_lens() translate(bracket_lens) rotate([-bracket_aim, 0, 0]) children();
module at_hinge()
    translate([0, 0, segments * segment + hinge_height]) rotate([-aim, 0, 0]) children();
module at_lens(compact = segments == 0) translate(stalk_at) {
    if (compact) at_bracket_lens() children();
    else at_hinge() translate(head_lens) children();
}

// In place of the stalk, neck and head. The ribbon comes up the post, lies along the arm, and
// passes through the plate below the camera.
module bracket() {
    post = bracket_lens.z - 16;
    plugged(post) {
        hull() {
            translate([0, 0, post - 8]) bar(tube, 8);
            at_bracket_lens() translate([0, 24, camera_depth]) bar([tube.x, 4], 3);
        }
        at_bracket_lens() translate([0, 0, camera_depth]) difference() {
            translate([0, 4, 0]) bar([tube.x, 44], 3);
            camera_screws();
            translate([0, 16, -1]) bar(ribbon, 5);
        }
    }
}

module camera() {
    color("darkgreen") translate([0, -2.5, 8]) bar([25, 24], 1);
    color("black") cylinder(d = 9, h = 8);
}

module assembly(compact = segments == 0) {
    color("slategray") shell();
    color("dimgray") translate([0, 0, -wall]) base();
    color("black") at_displays() translate([0, window_rise, -wall - 1]) bar(window + [4, 4], 1);
    color("white") at_displays() translate([0, window_rise, -wall]) linear_extrude(0.1)
        text("5:03", size = 0.3 * window.x, halign = "center", valign = "center");
    color("ivory") at_big_buttons() cylinder(d1 = big_button + 3, d2 = big_button - 3, h = 8);
    color("ivory") at_small_buttons() cylinder(d = small_button, h = 5);
    color("lime") at_leds() sphere(d = led);
    translate(stalk_at) if (compact) color("orange") bracket();
    else {
        for (n = [0 : segments - 1]) translate([0, 0, n * segment])
            color(n % 2 ? "slategray" : "lightslategray") stalk();
        color("orange") translate([0, 0, segments * segment]) neck();
        color("orange") at_hinge() head();
    }
    at_lens(compact) camera();
}

module printable(name) {
    if (name == "shell") translate([0, depth, height]) rotate([180, 0, 0]) shell();
    if (name == "base") base();
    if (name == "stalk") translate([0, 0, segment]) rotate([180, 0, 0]) stalk();
    if (name == "neck") translate([0, 0, plug_length]) neck();
    if (name == "head") translate([0, 0, 5]) rotate([180, 0, 0]) head();
    if (name == "bracket") translate([0, 0, tube.x / 2]) rotate([0, 90, 0]) bracket();
}

module parts() color("tan") {
    printable("shell");
    translate([0, -125, 0]) printable("base");
    translate([120, 80, 0]) printable("stalk");
    translate([120, 0, 0]) printable("neck");
    translate([120, -100, 0]) printable("head");
    translate([-190, -110, 0]) printable("bracket");
}

if (part == "assembly") {
    translate([-235, 0, 0]) assembly(compact = true);
    assembly();
    translate([230, 0, 0]) parts();
} else printable(part);
