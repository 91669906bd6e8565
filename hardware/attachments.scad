// The pusher, camera mast and marker plate of a Raspberry Pi Mouse. Millimetres and degrees.
// x runs forwards and y left from the middle of the axle; z runs up from the floor.

part = "assembly"; // [assembly, pusher, mast, marker_plate]
// Turns a single part so that it lies on the printer's bed.
for_printing = true;

/* [Pusher] */
width = 140;
plate_x = 65;
finger_length = 50;
finger_gap = 124;
pusher_bottom = 6;
pusher_top = 50;

/* [Camera] */
// Of the lens, which is above the axle.
camera_height = 170;
camera_tilt = 18;
// From the front of the lens to the back of the board.
camera_depth = 9;

/* [Marker] */
card_size = 125;
card_height = 190;
card_behind_axle = 30;

/* [Pi Mouse] */
// The two free holes of the main board, and the board's underside.
front_holes = [50.8, 30];
main_board_z = 52;
// The Raspberry Pi's holes, and the top of the standoffs that the mast sits on.
pi_holes = [29, 24.5];
deck_z = 90;

/* [Hidden] */
$fn = 24;
wall = 4;
plate_thickness = 2;
column_x = [-38, -20];
column_width = 28;
column_top = card_height - plate_thickness;
camera_holes_y = 10.5;
camera_post = 4; // Clears the ribbon's connector on the back of the board.
sides = [-1, 1];

assert(finger_length >= 0, "finger_length cannot be negative");
assert(finger_gap < width, "finger_gap must be less than width");
assert(pusher_top <= main_board_z, "pusher_top must be below the main board");
assert(camera_height + 18 <= column_top, "the camera needs card_height 20 above camera_height");

module span(low, high) translate(low) cube(high - low);

module hole(at, diameter, length = 30) translate(at) cylinder(d = diameter, h = length, center = true);

module pusher() {
  back = plate_x - wall;
  difference() {
    span([back, -width / 2, pusher_bottom], [plate_x, width / 2, pusher_top]);
    // The round nose of the sensor board reaches the plate's face through this window.
    span([back - 1, -28, 26], [plate_x + 1, 28, 42]);
  }
  for (side = sides) scale([1, side, 1]) {
    span([back, finger_gap / 2, pusher_bottom], [plate_x + finger_length, width / 2, pusher_top]);
    difference() {
      hull() {
        span([front_holes.x - 5, front_holes.y - 6, pusher_top - wall], [plate_x, front_holes.y + 6, pusher_top]);
        span([back, front_holes.y - 10, pusher_top - wall], [plate_x, width / 2 - 10, pusher_top]);
      }
      hole([front_holes.x, front_holes.y, pusher_top], 3.3);
    }
  }
}

// The origin moves to the back of the camera's board, behind the lens; x is the line of sight.
module at_camera_board() {
  translate([0, 0, camera_height]) rotate([0, camera_tilt, 0]) translate([-camera_depth, 0, 0]) children();
}

module plate_screws() {
  for (side = sides) translate([(column_x[0] + column_x[1]) / 2 - 3, side * 7, column_top]) children();
}

module deck() {
  difference() {
    span([column_x[0], -pi_holes.y - 5, deck_z], [pi_holes.x + 5, pi_holes.y + 5, deck_z + wall]);
    // For the camera's ribbon, and the processor's heat.
    span([column_x[1] + 2, -pi_holes.y + 3, deck_z - 1], [pi_holes.x - 5, pi_holes.y - 3, deck_z + wall + 1]);
    for (x = sides, y = sides) hole([x * pi_holes.x, y * pi_holes.y, deck_z], 2.8);
  }
}

module mast() {
  half = column_width / 2;
  deck();
  difference() {
    union() {
      span([column_x[0], -half, deck_z], [column_x[1], half, column_top]);
      hull() {
        span([column_x[0], -half, camera_height - 25], [column_x[1], half, column_top]);
        at_camera_board() span([-camera_post - 1, -half, -10], [-camera_post, half, 14]);
      }
      // Two screws hold the board level with the lens; its top edge rests on the upper posts.
      at_camera_board() for (side = sides, z = [0, 12.5]) {
        translate([0, side * camera_holes_y, z]) rotate([0, -90, 0]) cylinder(d = 4.5, h = camera_post + 0.5);
      }
    }
    at_camera_board() for (side = sides) {
      translate([0, side * camera_holes_y, 0]) rotate([0, 90, 0]) hole([0, 0, 0], 1.7, 20);
    }
    plate_screws() hole([0, 0, 0], 2.6, 24);
    span([-100, -50, column_top], [100, 50, column_top + 50]);
  }
}

module marker_plate() {
  difference() {
    translate([-card_behind_axle - card_size / 2, -card_size / 2, column_top]) cube([card_size, card_size, plate_thickness]);
    plate_screws() {
      hole([0, 0, 0], 3.3);
      translate([0, 0, plate_thickness - 1.5]) cylinder(d1 = 3.3, d2 = 6.5, h = 1.6);
    }
  }
}

// An outline of what the parts are screwed to. It is not printed.
module robot_outline() {
  module board(z, from_x) translate([0, 0, z]) linear_extrude(1.6) intersection() {
    circle(r = 65, $fn = 96);
    translate([from_x, -50]) square([130, 100]);
  }
  color("seagreen") {
    board(main_board_z, -65);
    board(33, 26);
    span([-53, -28, 65.6], [32, 28, 67.2]);
    at_camera_board() span([0, -12.5, -9.5], [1, 12.5, 14.4]);
  }
  color("silver") {
    span([-53, -35, 2], [26, 35, 45]);
    span([-56, -26, 67.2], [-36, 26, 82.7]);
    for (x = sides, y = sides) translate([x * pi_holes.x, y * pi_holes.y, 2]) cylinder(d = 5, h = deck_z - 2);
  }
  color("dimgray") {
    for (side = sides) translate([0, side * 46.25, 24]) rotate([90, 0, 0]) cylinder(d = 48, h = 8, center = true);
    at_camera_board() rotate([0, 90, 0]) cylinder(d = 9, h = camera_depth);
  }
}

module on_bed(z, turn = 0) {
  if (for_printing) rotate([turn, 0, 0]) translate([0, 0, -z]) children();
  else children();
}

if (part == "pusher") on_bed(pusher_top, 180) pusher();
else if (part == "mast") on_bed(deck_z) mast();
else if (part == "marker_plate") on_bed(column_top) marker_plate();
else {
  assert(part == "assembly", "part must be assembly, pusher, mast or marker_plate");
  robot_outline();
  color("steelblue") pusher();
  color("orange") mast();
  color("white") marker_plate();
}
