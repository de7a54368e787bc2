//VTK::System::Dec
//VTK::Output::Dec
// A label map, with premultiplied alpha. Outlines are found among the screen's pixels, so zooming keeps their width.
in vec2 texCoord;
uniform sampler2D values;
uniform sampler2D segments; // Each texel is a label and its colour as 0xRRGGBB, in rising order of labels.
uniform int segmentCount;
uniform bool outlined;
uniform vec2 outlineX; // The outline's width along the screen's axes, in texture coordinates.
uniform vec2 outlineY;
uniform float opacity;
uniform vec2 alphaRule; // As in image.frag.

float labelAt(vec2 position) {
    ivec2 size = textureSize(values, 0);
    ivec2 texel = ivec2(floor(position * vec2(size)));
    ivec2 inside = clamp(texel, ivec2(0), size - 1);
    return texel == inside ? texelFetch(values, inside, 0).r : 0.0;
}

vec2 segmentAt(int index) {
    int width = textureSize(segments, 0).x;
    return texelFetch(segments, ivec2(index % width, index / width), 0).rg;
}

bool isOnOutline(float label) {
    for (int neighbor = 0; neighbor < 9; ++neighbor) {
        if (labelAt(texCoord + float(neighbor % 3 - 1) * outlineX + float(neighbor / 3 - 1) * outlineY) != label) {
            return true;
        }
    }
    return false;
}

void main() {
    float label = labelAt(texCoord);
    vec4 color = vec4(0.0);
    if (label != 0.0 && (!outlined || isOnOutline(label))) {
        int first = 0;
        int last = segmentCount - 1;
        while (first < last) {
            int middle = (first + last) / 2;
            if (segmentAt(middle).x < label) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        vec2 segment = segmentAt(first);
        ivec3 rgb = (ivec3(segment.y) >> ivec3(16, 8, 0)) & 255;
        color = segment.x == label ? vec4(vec3(rgb) / 255.0, 1.0) * opacity : color;
    }
    gl_FragData[0] = vec4(color.rgb, alphaRule.x + alphaRule.y * color.a);
}
